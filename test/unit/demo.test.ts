import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../../tools/paths.mjs';

// `npm start` rebuilds the package that other tests are using, so it is bundled here instead of run.
test('every file and name that npm start imports exists', async () => {
  const { metafile, warnings } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['demo/start.mjs'],
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
    metafile: true,
    write: false,
  });
  expect(warnings).toEqual([]);
  expect(Object.keys(metafile.inputs)).toContain('demo/workspace.mjs');
  expect(Object.keys(metafile.inputs).filter((path) => path.startsWith('test/'))).toEqual([]);
});
