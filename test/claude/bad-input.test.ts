import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../../tools/steps.mjs';
import { good, jobFiles, piece, project, worker } from '../support/job';

const refused = (exitCode, words) => ({ exitCode, stderr: expect.stringMatching(words) });

test('with no .brigade/, status still reads and the rest say how to begin', async () => {
  const box = await project();
  expect(await box.brigade(['status'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('brigade plan'),
  });
  for (const args of [['start', '01'], ['next'], ['review'], ['fix'], ['lint'], ['owner', 'a']]) {
    expect(await box.do(...args)).toMatchObject(refused(2, /no job.*brigade plan/));
  }
  expect(await box.do('plan', 'spec.md')).toMatchObject(refused(2, /no spec file/));
  expect(await box.do('frobnicate')).toMatchObject(refused(2, /unknown command/));
});

test('with no repository, the plan can be read, and start says to run git init', async () => {
  const box = await project({ pieces: [piece('01')], git: false });
  expect((await box.piece('01')).status).toBe('ready');
  expect(await box.start('01')).toMatchObject(refused(2, /git init/));
});

test('with no git program, the plan can be read, and start says to install it', async () => {
  const box = await project({ pieces: [piece('01')] });
  const env = { PATH: box.home };
  expect((await box.brigade(['status'], { env })).exitCode).toBe(0);
  expect(await box.brigade(['start', '01', '--yes'], { env })).toMatchObject(refused(2, /Install git/));
});

test('a repository with no commits works', async () => {
  const box = await project({ pieces: [piece('01')], commit: false, scenes: [worker('01', [good('01')])] });
  expect((await box.start('01')).exitCode).toBe(0);
  expect(box.git('status', '--short')).toBe('?? .brigade/\n?? src/');
});

test('with no claude, nothing is started or used up', async () => {
  const box = await project({ pieces: [piece('01')] });
  const run = await box.brigade(['start', '01', '--yes'], {
    env: { BRIGADE_CLAUDE: join(box.home, 'none') },
  });
  expect(run).toMatchObject(refused(2, /BRIGADE_CLAUDE names .*none, which is not a program/));
  expect(await box.piece('01')).toMatchObject({ status: 'ready', attempts: [] });
});

test('before trust nothing from the repository runs, not even through git', async () => {
  const box = await project({ pieces: [piece('01', { checks: ['touch ran'] })] });
  box.git('config', 'core.fsmonitor', 'touch ran');
  for (const args of [['start', '01'], ['check', '01'], ['review'], ['next'], ['plan', 'more']]) {
    expect(await box.brigade(args)).toMatchObject(refused(2, /not trusted.*--yes/));
  }
  for (const args of [['status'], ['lint'], ['owner', 'a']])
    expect((await box.brigade(args)).exitCode).toBe(0);
  expect(box.exists('ran')).toBe(false);
  expect(box.model.requests).toEqual([]);
});

test('a half-written plan shows its good rows, and names the line of the rest', async () => {
  const files = jobFiles([piece('01')]);
  const plan = `${files['.brigade/plan.md']}| 1 | 02 cut off | \`src/b`;
  const box = await project({ files: { ...files, '.brigade/plan.md': plan } });
  const { pieces, problems } = await box.status();
  expect(pieces[0]).toMatchObject({ id: '01', status: 'ready' });
  expect(problems[0]).toMatchObject({ severity: 'error', file: '.brigade/plan.md', line: 8 });
  expect((await box.brigade(['lint'])).exitCode).toBe(1);
  expect(box.read('.brigade/plan.md')).toBe(plan);
});

test('broken settings are named by line, and nothing starts on defaults instead', async () => {
  const box = await project({
    pieces: [piece('01')],
    files: { '.brigade/config.json': '{\n  "ownership": "off"\n}' },
  });
  expect((await box.status()).problems).toMatchObject([{ code: 'config', line: 2 }]);
  expect(await box.start('01')).toMatchObject(refused(2, /"refuse" or "warn"/));
});

test("the plan's text is only ever text, in a path, a title or the terminal", async () => {
  const path = 'src/déjà vu/$HOME (1).txt';
  const title = '$(touch ran) \u001b]0;owned\u0007';
  const box = await project({
    pieces: [piece('01', { title, owns: [path], checks: [`grep -q good '${path}'`] })],
    scenes: [worker('01', [write(path, 'good\n')])],
  });
  const run = await box.start('01');
  expect(run.exitCode).toBe(0);
  expect(run.stdout).toContain('$(touch ran)');
  expect(run.stdout).not.toContain('\u001b');
  expect(box.exists('ran')).toBe(false);
});

test('a link in .brigade/ is neither read nor written through', async () => {
  const { '.brigade/progress.md': _, ...files } = jobFiles([piece('01')]);
  const box = await project({
    files: { ...files, 'src/01.txt': 'good\n', '../secret.md': `${_}## Piece 01: x\n- Status: done\n` },
  });
  symlinkSync('../../secret.md', join(box.dir, '.brigade/progress.md'));
  const before = box.read('../secret.md');
  expect(await box.status()).toMatchObject({
    pieces: [{ reported: null }],
    problems: [{ code: 'unreadable' }],
  });
  expect((await box.do('check', '01')).stderr).toContain('leads outside');
  expect(box.read('../secret.md')).toBe(before);
});

test('a workspace may be a subfolder of its repository', async () => {
  const files = Object.fromEntries(
    Object.entries(jobFiles([piece('01')])).map(([path, text]) => [`apps/web/${path}`, text]),
  );
  const box = await project({
    files: { ...files, 'apps/web/src/keep': '' },
    scenes: [worker('01', [good('01')])],
  });
  expect((await box.brigade(['start', '01', '--yes'], { cwd: 'apps/web/src' })).exitCode).toBe(0);
  expect(box.read('apps/web/src/01.txt')).toBe('good\n');
});
