import { expect, test } from 'vitest';
import { bash } from '../../tools/steps.mjs';
import { CLEAN, good, piece, project, scripts, worker } from '../support/job';

/** A project with one dependency, whose install script leaves a line in HOME and then runs `script`. */
async function withDependency(script, options) {
  const dependency = {
    name: 'slow',
    version: '1.0.0',
    scripts: { postinstall: `echo >> "$HOME/installs"; ${script}` },
  };
  const box = await project({
    ...options,
    files: {
      ...scripts({}, { dependencies: { slow: 'file:slow-1.0.0.tgz' } }),
      'slow/package.json': JSON.stringify(dependency),
      'slow/part': 'whole\n',
      '.gitignore': 'node_modules/\nclient.js\n',
    },
  });
  await box.run('npm', ['pack', './slow']);
  await box.run('npm', ['install', '--package-lock-only']);
  box.git('add', '--all');
  box.git('commit', '--message', 'Add a dependency');
  return box;
}

test('worktrees take over an install, unless a worker has changed it', async () => {
  const needsIt = (id, wave) =>
    piece(id, { wave, checks: [`grep -q good src/${id}.txt && grep -qx whole node_modules/slow/part`] });
  const box = await withDependency('true', {
    pieces: [needsIt('01', 1), needsIt('02', 2)],
    scenes: [
      worker('01', [good('01')]),
      worker('02', [good('02'), bash('echo patched >> node_modules/slow/part')]),
      CLEAN,
    ],
  });
  expect((await box.do('run')).exitCode).toBe(0);
  // One install serves the baseline and both pieces. The checks after the last need another.
  expect(box.read(`${box.home}/installs`)).toHaveLength(2);
  expect((await box.run('ls', [`${box.home}/.local/share/brigade/worktrees`])).stdout).toBe('');
});

test("what a dependency's script writes elsewhere is there in every worktree", async () => {
  const box = await withDependency('echo > "$INIT_CWD/client.js"', {
    pieces: [piece('01', { checks: ['grep -q good src/01.txt && test -f client.js'] })],
    scenes: [worker('01', [good('01')])],
  });
  expect((await box.start('01', '--worktree')).exitCode).toBe(0);
});
