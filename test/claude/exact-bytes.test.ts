// What Brigade replaces comes back byte for byte, whatever git makes of it.
import { chmodSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, say, write } from '../../tools/steps.mjs';
import { good, hook, piece, project, worker } from '../support/job';
import { sample } from '../support/sample';

const LINES = 'one\ntwo\nthree\nfour\nfive\n';
const stateOf = (box, paths) =>
  paths.map((path) => [box.read(path), statSync(`${box.dir}/${path}`).mode & 0o777]);

/** A project with a CRLF file, a private one, a script and a file with a line that a filter hides. */
async function awkward(options) {
  const paths = ['crlf.txt', 'private.txt', 'script.sh', 'app.conf'].map((name) => `lib/${name}`);
  const box = await project({
    ...options,
    files: {
      '.gitattributes': '* text=auto\n*.conf filter=local\n',
      ...Object.fromEntries(paths.map((path) => [path, LINES])),
    },
  });
  box.git('config', 'filter.local.clean', "sed '/^password/d'");
  box.write('lib/crlf.txt', LINES.replaceAll('\n', '\r\n'));
  box.write('lib/app.conf', LINES.replace('three\n', 'password=mine\nthree\n'));
  chmodSync(`${box.dir}/lib/private.txt`, 0o600);
  chmodSync(`${box.dir}/lib/script.sh`, 0o750);
  box.git('commit', '-qam', 'Make the script executable');
  return { box, paths, before: stateOf(box, paths) };
}

test.each([
  ['changed', 'for file in lib/*; do rm $file; echo lost > $file; done'],
  ['deleted', 'rm lib/*'],
])('Revert gives %s files their bytes and modes back', async (_, command) => {
  const { box, paths, before } = await awkward({
    pieces: [piece('01')],
    scenes: [worker('01', [good('01'), bash(command)])],
  });
  await box.start('01');
  await box.do('revert', '01');
  expect(stateOf(box, paths)).toEqual(before);
  expect(await box.piece('01')).toMatchObject({ status: 'verified' });
});

test.each([[['--worktree']], [[]]])(
  'work %j keeps line endings, modes and hidden lines, and Undo gives the files back',
  async (flags) => {
    const { box, paths, before } = await awkward({
      pieces: [piece('01', { owns: ['lib/'], checks: ['grep -q good lib/app.conf'] })],
      scenes: [worker('01', [bash('sed -i s/three/good/ lib/*; (umask 77; echo key > lib/new.key)')])],
    });
    await box.start('01', ...flags);
    expect(stateOf(box, [...paths, 'lib/new.key'])).toEqual([
      ...before.map(([text, mode]) => [text.replace('three', 'good'), mode]),
      ['key\n', 0o600],
    ]);
    await box.do('undo', '01');
    expect(stateOf(box, paths)).toEqual(before);
  },
);

test("Revert takes only the worker's lines, asks where the user has changed those, and each revert can be undone", async () => {
  const box = await project({
    pieces: [piece('01')],
    files: { 'a.txt': LINES, 'b.txt': LINES },
    scenes: [worker('01', [good('01'), bash('sed -i s/two/stray/ a.txt b.txt')])],
  });
  await box.start('01');
  const edited = {
    'a.txt': 'one\nstray\nmine\nfour\nfive\n',
    'b.txt': 'one\nstray, corrected\nthree\nfour\nmine\n',
  };
  for (const [path, text] of Object.entries(edited)) box.write(path, text);
  await box.do('revert', '01', 'a.txt');
  expect(box.read('a.txt')).toBe('one\ntwo\nmine\nfour\nfive\n');
  expect(await box.do('revert', '01')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('--discard-mine'),
  });
  expect(box.read('b.txt')).toBe(edited['b.txt']);
  await box.do('revert', '01', '--discard-mine');
  expect(box.read('b.txt')).toBe('one\ntwo\nthree\nfour\nmine\n');

  await box.do('restore', '01', 'a.txt');
  await box.do('restore', '01');
  expect([box.read('a.txt'), box.read('b.txt')]).toEqual(Object.values(edited));
  expect((await box.piece('01')).strays).toEqual(['a.txt', 'b.txt']);
  expect((await box.do('revert', '01', 'b.txt')).exitCode).toBe(1);
});

/** Piece 02 writes to `lib.txt` after the user has corrected piece 01 there. With `before`, it has worked before that. */
const LATER_WRITES = {
  'work in the checkout': { then: ['start', '02', '--headless'] },
  landing: { then: ['start', '02', '--headless', '--worktree'] },
  Undo: { before: true, then: ['undo', '02'] },
  Revert: { before: true, isStray: true, then: ['revert', '02'] },
  "a commit's hook": { before: true, then: ['commit', '02'] },
};

test.each(sample(Object.entries(LATER_WRITES)))(
  'Revert still asks about a correction after another piece has changed the file by %s',
  async (_, { before, isStray, then }) => {
    const box = await project({
      pieces: [piece('01'), piece('02', { owns: ['src/02.txt', ...(isStray ? [] : ['lib.txt'])] })],
      files: { 'lib.txt': LINES },
      scenes: [
        worker('01', [good('01'), bash('sed -i s/one/stray/ *.txt')]),
        worker('02', [good('02'), bash('sed -i s/five/six/ *.txt')]),
      ],
    });
    hook(box, 'pre-commit', 'sed -i s/six/SIX/ lib.txt');
    await box.start('01');
    if (before) await box.start('02');
    box.write('lib.txt', box.read('lib.txt').replace('stray', 'mine'));
    const corrected = box.read('lib.txt');
    await box.do(...then);
    expect(box.read('lib.txt')).not.toBe(corrected);
    expect((await box.do('revert', '01')).stderr).toContain('--discard-mine');
    expect(box.read('lib.txt')).toMatch(/^mine\n/);
  },
);

test("a commit of an accepted piece does not agree to losing the user's correction of its stray", async () => {
  const box = await project({
    pieces: [piece('01')],
    files: { '.gitignore': 'local.ini\n' },
    scenes: [worker('01', [good('01'), bash('sed -i s/one/stray/ *.ini')])],
  });
  box.write('local.ini', LINES);
  await box.start('01');
  await box.do('accept', '01');
  box.write('local.ini', LINES.replace('one', 'mine'));
  expect((await box.do('commit', '01')).exitCode).toBe(0);
  box.git('reset', '-q', '--hard', 'HEAD~1');
  expect((await box.do('revert', '01')).stderr).toContain('--discard-mine');
  expect(box.read('local.ini')).toBe(LINES.replace('one', 'mine'));
});

test('overwriting or deleting a small ignored file is a stray, and rebuilding output or logging is none', async () => {
  const box = await project({
    pieces: [piece('01', { checks: ['grep -q good src/01.txt && echo row >> test.db'] })],
    files: { '.gitignore': '.env\n*.sqlite3\n*.db\n*.log\ndist/\n', '.env.example': 'PORT=\n' },
    scenes: [
      worker('01', [
        good('01'),
        bash('cp .env.example .env; rm db.sqlite3; echo new | tee dist/app.js app.log test.db new.sqlite3'),
      ]),
    ],
  });
  for (const path of ['.env', 'db.sqlite3', 'dist/app.js', 'app.log', 'test.db'])
    box.write(path, `mine\0${path}`);
  chmodSync(`${box.dir}/.env`, 0o600);
  const before = stateOf(box, ['.env', 'db.sqlite3']);
  await box.start('01');
  expect(await box.piece('01')).toMatchObject({ status: 'failed', strays: ['.env', 'db.sqlite3'] });
  await box.do('revert', '01');
  expect(stateOf(box, ['.env', 'db.sqlite3'])).toEqual(before);
  expect(await box.piece('01')).toMatchObject({ status: 'verified' });
});

test.each([
  ['--assume-unchanged', 'h'],
  ['--skip-worktree', 'S'],
])('a commit keeps the mark %s, and the local line out of git', async (mark, tag) => {
  const box = await project({
    pieces: [piece('01')],
    files: { 'src/01.txt': LINES },
    scenes: [worker('01', [bash('echo good >> src/01.txt')])],
  });
  box.git('update-index', mark, 'src/01.txt');
  box.write('src/01.txt', LINES.replace('one', 'password'));
  await box.start('01');
  await box.do('commit', '01');
  expect(box.git('ls-files', '-v', 'src')).toBe(`${tag} src/01.txt`);
  box.git('commit', '-qam', 'Mine');
  expect(box.git('show', 'HEAD:src/01.txt')).toBe(`${LINES}good`);
});

test('a job outlives an amend, an expired reflog and a prune, and a mirror gets none of its snapshots', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02'), piece('03')],
    files: { 'notes.txt': 'first\n' },
    scenes: [
      worker('01', [good('01'), bash('rm draft.txt')]),
      { when: 'Do brigade piece 02', steps: [good('02'), say('Shall I land?')] },
      { when: 'Do brigade piece 03', steps: [write('src/03.txt', 'never landed\n'), say('Shall I land?')] },
    ],
  });
  box.write('draft.txt', 'private draft\n');
  for (const id of ['02', '03']) await box.start(id, '--worktree');
  await box.start('01');
  const [, unlanded] = /--source=(\w+)/.exec((await box.do('undo', '03')).stdout);
  box.write('notes.txt', 'second\n');
  box.git('commit', '-q', '--amend', '-m', 'Amended', 'notes.txt');
  box.git('reflog', 'expire', '--expire=now', '--all');
  box.git('gc', '-q', '--prune=now');

  for (const args of [
    ['revert', '01'],
    ['check', '02'],
    ['commit', '01'],
    ['commit', '02'],
  ])
    expect(await box.do(...args), args.join(' ')).toMatchObject({ exitCode: 0, stderr: '' });
  expect([box.read('draft.txt'), box.git('show', `${unlanded}:src/03.txt`)]).toEqual([
    'private draft\n',
    'never landed',
  ]);
  box.git('fsck', '--strict', '--no-dangling');
  box.git('init', '-q', '--bare', `${box.root}/mirror.git`);
  box.git('push', '-q', '--mirror', `${box.root}/mirror.git`);
  const objects = box.git('-C', `${box.root}/mirror.git`, 'cat-file', '--batch-all-objects', '--batch');
  expect(objects).toContain('second');
  expect(objects).not.toMatch(/private draft|never landed/);
});

test('what a check script does to settings and databases is a stray, and rebuilding an ignored folder is none', async () => {
  const script =
    'cp .env.example .env; rm -f db.sqlite3; echo new | tee lib/app.js > coverage.xml; grep -q good src/01.txt';
  const box = await project({
    pieces: [piece('01', { owns: ['src/'], checks: ['sh src/test.sh'] })],
    files: { '.gitignore': '.env\n*.sqlite3\nlib/\n*.xml\n', '.env.example': 'PORT=\n' },
    scenes: [worker('01', [good('01'), write('src/test.sh', script), bash('sh ./src/test.sh')])],
  });
  for (const path of ['.env', 'db.sqlite3', 'lib/app.js', 'coverage.xml']) box.write(path, 'mine\n');
  await box.start('01');
  expect((await box.piece('01')).strays).toEqual(['.env', 'db.sqlite3']);
  await box.do('undo', '01');
  expect([box.read('.env'), box.read('db.sqlite3')]).toEqual(['mine\n', 'mine\n']);
});

test('Revert brings back a folder that was moved and replaced by a link', async () => {
  const { box, paths, before } = await awkward({
    pieces: [piece('01')],
    scenes: [worker('01', [good('01'), bash('mv lib core && ln -s core lib')])],
  });
  await box.start('01');
  await box.do('revert', '01');
  expect([stateOf(box, paths), box.exists('core')]).toEqual([before, false]);
});

test('a file that lands under a new name keeps its mode, line endings and hidden lines', async () => {
  const { box, paths, before } = await awkward({
    pieces: [piece('01', { owns: ['lib/', 'core/'], checks: ['grep -q two core/app.conf'] })],
    scenes: [worker('01', [bash('mv lib core')])],
  });
  await box.start('01', '--worktree');
  expect(
    stateOf(
      box,
      paths.map((path) => path.replace('lib', 'core')),
    ),
  ).toEqual(before);
});
