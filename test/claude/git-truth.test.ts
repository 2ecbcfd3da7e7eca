// What Brigade says is committed, pushed and reviewed is what git has.
import { expect, test } from 'vitest';
import { auditAll } from '../../src/actions/lock/job-lock';
import { openWorkspace } from '../../src/io/workspace';
import { bash, write } from '../../tools/steps.mjs';
import { CLEAN, good, hook, latch, piece, project, reviewer, worker } from '../support/job';
import { sample } from '../support/sample';

const short = (box, name = 'HEAD') => box.git('rev-parse', '--short', name);
const pushed = (box, path) => box.git('-C', `${box.root}/remote.git`, 'show', `feature:${path}`);
const pushedFiles = (box) =>
  box.git('-C', `${box.root}/remote.git`, 'ls-tree', '-r', '--name-only', 'feature', 'src');

/** A job on a feature branch with a remote, whose piece has been built in the checkout. */
async function built({ steps = [good('01')], scenes = [CLEAN], files } = {}) {
  const box = await project({
    pieces: [piece('01', { owns: ['src/'] })],
    files,
    scenes: [worker('01', steps), ...scenes],
  });
  box.git('switch', '-qc', 'feature');
  box.git('init', '-q', '--bare', `${box.root}/remote.git`);
  box.git('remote', 'add', 'origin', `${box.root}/remote.git`);
  await box.start('01');
  return box;
}

test('a push that would lack a piece is refused, and with --commit it has the piece', async () => {
  const box = await built();
  expect(await box.do('finish', '--push')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('leave out piece 01'),
  });
  expect([box.exists('.brigade/plan.md'), box.git('ls-remote', 'origin')]).toEqual([true, '']);
  await box.do('finish', '--commit', '--push');
  expect(pushed(box, 'src/01.txt')).toBe('good');
});

test('a piece whose commit was reset is committed again, and Finish names the new commit', async () => {
  const box = await built();
  await box.do('commit', '01', '-m', 'First');
  const dropped = short(box);
  box.git('reset', '-q', 'HEAD~1');
  expect((await box.piece('01')).commit).toBe(null);
  const { stdout } = await box.do('finish', '--commit', '--push');
  expect(pushed(box, 'src/01.txt')).toBe('good');
  expect(stdout).toContain(box.git('log', '-1', '--format=%h', '--', 'src'));
  expect(stdout).not.toContain(dropped);
});

test('the commit of a piece is the one that holds its work, by hand, amended, rebased or reverted', async () => {
  const box = await built();
  box.git('add', 'src');
  box.git('commit', '-qm', 'By hand');
  box.git('commit', '-qm', 'Later', '--allow-empty');
  expect((await box.piece('01')).commit).toBe(short(box, 'HEAD~1'));
  box.git('reset', '-q', 'HEAD~1');
  box.git('commit', '-q', '--amend', '-m', 'Amended');
  expect((await box.piece('01')).commit).toBe(short(box));
  box.git(
    'rebase',
    '-q',
    '--autostash',
    box.git('commit-tree', '-p', 'main', '-m', 'Upstream', 'main^{tree}'),
  );
  expect((await box.piece('01')).commit).toBe(short(box));
  box.git('revert', '--no-edit', 'HEAD');
  expect(await box.piece('01')).toMatchObject({ commit: null, status: 'needs-you' });
  box.git('revert', '--no-edit', 'HEAD');
  expect((await box.piece('01')).commit).toBe(short(box));
  expect((await box.do('finish', '--push')).stdout).not.toMatch(/not committed/i);
});

test('after commit, Undo and a rebuild, the branch has only the new version', async () => {
  const box = await built({
    steps: [good('01'), write('src/old.txt', 'old\n')],
    scenes: [worker('01', [write('src/01.txt', 'good again\n'), write('src/new.txt', 'new\n')])],
  });
  await box.do('commit', '01');
  await box.do('undo', '01');
  await box.start('01');
  await box.do('commit', '01');
  await box.do('finish', '--push');
  expect([pushedFiles(box), pushed(box, 'src/01.txt')]).toEqual(['src/01.txt\nsrc/new.txt', 'good again']);
});

test('committed work that was undone is not pushed', async () => {
  const box = await built();
  await box.do('commit', '01');
  await box.do('undo', '01');
  expect((await box.do('finish', '--push')).stderr).toContain('the undoing of piece 01');
  await box.do('finish', '--commit', '--push');
  expect(pushedFiles(box)).toBe('');
});

test('discarded work is not verified and not committed, until it is back', async () => {
  const box = await built({ files: { 'src/01.txt': 'old\n' }, steps: [bash('echo good > src/01.txt')] });
  box.git('restore', 'src');
  expect(await box.status()).toMatchObject({ pieces: [{ status: 'needs-you' }], next: ['brigade undo 01'] });
  expect((await box.do('run')).exitCode).toBe(1);
  expect(box.git('show', 'HEAD:src/01.txt')).toBe('old');
  expect(box.model.requests.filter(({ scene }) => !scene?.includes('piece 01'))).toEqual([]);
  box.write('src/01.txt', 'good\n');
  expect(await box.piece('01')).toMatchObject({ status: 'verified', attempts: { length: 1 } });
});

test.each([
  ['restored', 'one\ntwo\nthree\n', []],
  ['restored and edited elsewhere', 'one\ntwo\nthree\nfour\n', ['--discard-mine']],
])("Undo commits no line of the user's from a file that they have %s", async (_, text, flags) => {
  const box = await project({
    pieces: [piece('01')],
    files: { 'src/01.txt': 'one\ntwo\nthree\n' },
    scenes: [worker('01', [bash("sed -i '/mine/a good' src/01.txt")])],
  });
  box.write('src/01.txt', 'one\nmine\nthree\n');
  await box.start('01');
  box.write('src/01.txt', text);
  expect((await box.do('undo', '01', ...flags)).stdout).toContain('is undone');
  if (flags.length === 0) expect(box.read('src/01.txt')).toBe(text);
  expect((await box.do('finish', '--commit')).exitCode).toBe(0);
  expect(box.git('show', 'HEAD:src/01.txt')).toBe('one\ntwo\nthree');
});

test.each([
  ['never committed', false],
  ['amended into the commit that it began from', true],
])("Undo puts the user's lines back in the files alone, where the work was %s", async (_, commits) => {
  const box = await project({
    pieces: [piece('01', { owns: ['src/'] })],
    files: { 'src/01.txt': 'one\ntwo\nthree\n' },
    scenes: [worker('01', [bash('sed -i -e /note/d -e s/mine/good/ src/01.txt; rm src/draft.txt')])],
  });
  const own = { 'src/01.txt': 'mine\ntwo\nthree\nnote\n', 'src/draft.txt': 'draft\n' };
  for (const [path, text] of Object.entries(own)) box.write(path, text);
  await box.start('01');
  if (commits) {
    box.git('commit', '-qa', '--amend', '-m', 'By hand');
    box.git('reflog', 'expire', '--expire=now', '--all');
    box.git('gc', '-q', '--prune=now');
  }
  await box.do('undo', '01');
  expect((await box.do('finish', '--commit')).exitCode).toBe(0);
  expect(Object.keys(own).map((path) => box.read(path))).toEqual(Object.values(own));
  expect(box.git('grep', '-h', '', 'HEAD', '--', 'src')).toBe('one\ntwo\nthree');
});

test("a correction of landed work stays the user's when the piece goes on in the checkout", async () => {
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [good('01')]), worker('01', [bash('echo good >> src/01.txt')])],
  });
  await box.start('01', '--worktree');
  box.write('src/01.txt', 'mine\n');
  await box.do('check', '01');
  await box.start('01');
  expect([(await box.piece('01')).status, box.read('src/01.txt')]).toEqual(['verified', 'mine\ngood\n']);
  expect((await box.brigade(['commit', '01'])).stderr).toContain('You have changed the lines of piece 01');
  expect((await box.do('undo', '01')).stderr).toContain('--discard-mine');
  expect(box.read('src/01.txt')).toBe('mine\ngood\n');
});

test('a corrected line is checked again and asked about, and its old text is never committed', async () => {
  const box = await built({ steps: [write('src/01.txt', 'good\ntypo\n')] });
  box.write('src/01.txt', 'bad\nright\n');
  expect(await box.do('commit', '01')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('check failed'),
  });
  await box.do('run');
  expect(await box.piece('01')).toMatchObject({ status: 'failed', commit: null, attempts: { length: 1 } });

  box.write('src/01.txt', 'good\nright\n');
  await box.do('check', '01');
  expect(await box.brigade(['commit', '01'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('You have changed the lines of piece 01'),
  });
  await box.do('commit', '01');
  expect(box.git('log', '-p', '--', 'src')).not.toContain('typo');
  expect(await box.piece('01')).toMatchObject({ status: 'verified', commit: short(box) });
  expect(box.git('status', '--porcelain', 'src')).toBe('');
});

test.each([[['run']], [['finish', '--commit']]])(
  '%j names a corrected line, and commits it as it stands',
  async (command) => {
    const box = await built({ steps: [write('src/01.txt', 'good\ntypo\n')] });
    box.write('src/01.txt', 'good\nright\n');
    const asked = await box.brigade(command);
    expect(asked.stdout + asked.stderr).toMatch(/You have changed .*lines.* in src\/01.txt/);
    expect((await box.do(...command)).exitCode).toBe(0);
    expect(box.git('show', 'HEAD:src/01.txt')).toBe('good\nright');
    expect(box.git('log', '-p', '--', 'src')).not.toContain('typo');
  },
);

test("a piece's staged files are committed and undone, and the user's staged lines stay staged", async () => {
  const files = { 'src/01.txt': 'one\ntwo\nthree\nfour\n' };
  const steps = [bash('echo good >> src/01.txt; echo new > src/new.txt')];
  for (const [verb, inHead] of [
    ['commit', 'one\ntwo\nthree\nfour\ngood'],
    ['undo', 'one\ntwo\nthree\nfour'],
  ]) {
    const box = await built({ files, steps });
    box.write('src/01.txt', box.read('src/01.txt').replace('one', 'mine'));
    box.git('add', 'src');
    expect((await box.do(verb, '01')).exitCode).toBe(0);
    expect(box.git('show', 'HEAD:src/01.txt')).toBe(inHead);
    expect(box.git('status', '--porcelain', 'src')).toBe('M  src/01.txt');
    expect(box.git('diff', '--cached', '-U0').match(/^[+-]\w+/gm)).toEqual(['-one', '+mine']);
  }
});

test.each(sample([[[]], [['--worktree']]]))(
  'a file of 22 MB that a piece makes %j is committed',
  async (flags) => {
    const box = await project({
      pieces: [piece('01', { owns: ['src/'] })],
      scenes: [worker('01', [good('01'), bash('head -c 22000000 /dev/zero > src/model.bin')])],
    });
    await box.start('01', ...flags);
    await box.do('commit', '01');
    expect(box.git('cat-file', '-s', 'HEAD:src/model.bin')).toBe('22000000');
    expect(await box.piece('01')).toMatchObject({ status: 'verified', commit: short(box) });
  },
);

test('a verdict is out of date once the work differs, and holds again for the same work', async () => {
  const box = await built({
    scenes: [CLEAN, worker('01', [write('src/01.txt', 'good, but other\n')]), worker('01', [good('01')])],
  });
  await box.do('review', '--headless');
  box.write('notes.txt', 'not the job\n');
  expect(await box.status()).toMatchObject({
    finished: true,
    reviews: [{ verdict: 'CLEAN', outdated: false }],
  });
  await box.do('undo', '01');
  await box.start('01');
  expect(await box.status()).toMatchObject({
    finished: false,
    reviews: [{ verdict: null, outdated: true }],
    next: ['brigade review'],
  });
  expect((await box.brigade(['status'])).stdout).toContain('Out of date');
  await box.do('undo', '01');
  await box.start('01');
  expect(await box.status()).toMatchObject({ finished: true, reviews: [{ verdict: 'CLEAN' }] });
  box.write('src/01.txt', 'good by hand\n');
  expect((await box.status()).reviews).toMatchObject([{ outdated: true }]);
  expect((await box.do('review', '--headless')).exitCode).toBe(0);
  expect((await box.status()).finished).toBe(true);
});

test('a fix can be undone, and then the piece that it changed', async () => {
  const box = await built({
    scenes: [
      reviewer('1. `src/01.txt:1` is short\n\nVERDICT: DEFECTS'),
      worker('fix-final', [bash('echo good and long > src/01.txt')]),
    ],
  });
  await box.do('review', '--headless');
  await box.do('fix', '--headless');
  expect((await box.do('undo', '01')).stderr).toContain('Undo fix final first');
  await box.do('undo', 'fix-final');
  expect(box.read('src/01.txt')).toBe('good\n');
  expect(await box.status()).toMatchObject({
    reviews: [{ verdict: 'DEFECTS', fix: null }],
    next: ['brigade fix'],
  });
  expect((await box.do('undo', '01')).exitCode).toBe(0);
  expect(box.exists('src/01.txt')).toBe(false);
});

test('work that is restored to a half-done commit is neither verified nor committed', async () => {
  const next = latch(write('src/01.txt', 'good\n'));
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [write('src/01.txt', 'half\n'), next.step])],
  });
  const run = box.start('01');
  await next.reached;
  box.git('add', 'src');
  box.git('commit', '-qm', 'Half done');
  next.open();
  await run;
  box.git('restore', 'src');
  expect(await box.piece('01')).toMatchObject({ status: 'needs-you', commit: null });
  box.write('src/01.txt', 'good\n');
  await box.do('commit', '01');
  expect(box.git('show', 'HEAD:src/01.txt')).toBe('good');
});

test('undone work leaves the branch also where a hook has formatted it', async () => {
  const box = await built({ steps: [good('01'), write('src/old.txt', 'old\n')] });
  hook(box, 'pre-commit', 'if [ -e src/old.txt ]; then echo OLD > src/old.txt; git add src/old.txt; fi');
  await box.do('commit', '01');
  expect((await box.do('undo', '01')).exitCode).toBe(0);
  await box.do('finish', '--commit', '--push');
  expect(pushedFiles(box)).toBe('');
});

test('a piece stays committed when the user renames its file', async () => {
  const box = await built({ steps: [good('01'), write('src/constructor', 'a file with an odd name\n')] });
  expect((await box.do('commit', '01')).stdout).not.toContain('Left out');
  box.git('mv', 'src/01.txt', 'src/better.txt');
  box.git('mv', 'src/constructor', 'src/other.txt');
  box.git('commit', '-qm', 'Rename');
  expect(await box.piece('01')).toMatchObject({ status: 'verified', commit: expect.any(String) });
});

test('a change of line endings alone, and a later piece that only deletes a line, are committed', async () => {
  const box = await project({
    pieces: [
      piece('01', { owns: ['src/'] }),
      piece('02', { wave: 2, owns: ['src/'], checks: ['! grep -q TODO src/01.txt'] }),
    ],
    files: { 'src/crlf.txt': 'one\r\ntwo\r\n' },
    scenes: [
      worker('01', [write('src/01.txt', 'good\nTODO\n'), bash("sed -i 's/\\r//' src/crlf.txt")]),
      worker('02', [bash('sed -i /TODO/d src/01.txt')]),
    ],
  });
  box.write('src/crlf.txt', 'one\r\ntwo\r\nmine\r\n');
  for (const id of ['01', '02']) await box.start(id);
  expect((await box.do('commit', '02')).stderr).toContain('Commit piece 01 first');
  await box.do('finish', '--commit');
  expect(['01.txt', 'crlf.txt'].map((name) => box.git('show', `HEAD:src/${name}`))).toEqual([
    'good',
    'one\ntwo',
  ]);
});

test("a piece that rewrites another's stray line keeps that line, and is never committed without it", async () => {
  const box = await project({
    pieces: [piece('01'), piece('02', { owns: ['src/02.txt', 'lib.txt'] })],
    files: { 'lib.txt': 'one\ntwo\nthree\n' },
    scenes: [
      worker('01', [good('01'), bash('sed -i "1a stray" *.txt')]),
      worker('02', [good('02'), bash('sed -i s/stray/right/ lib.txt')]),
    ],
  });
  await box.start('01');
  await box.start('02');
  await auditAll(openWorkspace(box.dir));
  expect((await box.do('commit', '02')).stderr).toContain('builds on changes that are not committed');
  box.git('commit', '-qm', 'By hand', 'lib.txt');
  expect(await box.brigade(['commit', '02'])).toMatchObject({ exitCode: 0, stderr: '' });
  expect(await box.piece('02')).toMatchObject({ status: 'verified', commit: short(box) });
});
