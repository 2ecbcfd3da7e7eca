import { cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import manifest from '../../package.json';
import { ROOT } from '../../tools/paths.mjs';
import { good, jobFiles, piece, planner, project, worker, writeAll } from './job';

/** npm keeps the developer's environment, which knows the registry. Brigade itself never sees it. */
const npmIn = (cwd, ...args) =>
  execa('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd });

/** The working files as a repository, since a clone of this one would lack what is not yet committed. */
async function copyOfSource(box) {
  const copy = join(box.root, 'source');
  const names = readdirSync(ROOT).filter(
    (name) => !/^(\.git|node_modules|dist|test|docs|\.vscode-test)$|\.vsix$/.test(name),
  );
  for (const name of names) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  for (const args of [['init'], ['add', '--all'], ['commit', '--message', 'Source']])
    box.git('-C', copy, ...args);
  return copy;
}

export async function installsFrom(kind) {
  const box = await project({
    scenes: [planner([writeAll(jobFiles([piece('01')]))]), worker('01', [good('01')])],
  });
  const [copy, target] = [await copyOfSource(box), join(box.root, 'installed')];
  box.write(`${target}/package.json`, '{}');
  if (kind === 'tarball') {
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
    await npmIn(copy, 'pack', '--pack-destination', box.root);
  }
  await npmIn(
    target,
    'install',
    kind === 'tarball' ? join(box.root, `brigade-${manifest.version}.tgz`) : `git+file://${copy}`,
  );
  rmSync(copy, { recursive: true });
  const brigade = (...words) => box.run(join(target, 'node_modules/.bin/brigade'), [...words, '--yes']);
  expect((await brigade('plan', 'A job', '--no-route')).exitCode).toBe(0);
  expect((await brigade('start', '01')).stdout).toContain('verified');
}
