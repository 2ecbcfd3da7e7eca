import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../tools/paths.mjs';

const sourcesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => join(ROOT, folder, name));

const importsOf = (file) =>
  [...readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']*)'/g)].flatMap(([, path]) =>
    ['.ts', '.tsx'].map((ending) => join(dirname(file), path + ending)).filter(existsSync),
  );

test('no file of the source imports itself by way of others, not even for a type', () => {
  const [cleared, cycles] = [new Set(), []];
  const visit = (file, trail) => {
    if (trail.includes(file))
      cycles.push([...trail.slice(trail.indexOf(file)), file].map((each) => relative(ROOT, each)));
    else if (!cleared.has(file)) for (const next of importsOf(file)) visit(next, [...trail, file]);
    cleared.add(file);
  };
  for (const file of [...sourcesIn('src'), ...sourcesIn('webview')]) visit(file, []);
  expect(cycles).toEqual([]);
  expect(cleared.size).toBeGreaterThan(300);
});
