// The project's folder is renamed or copied while a job is under way.
import { existsSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { removeWorktree } from '../../src/io/git/worktrees';
import { withMutex } from '../../src/io/store/mutex';
import { openWorkspace } from '../../src/io/workspace';
import { bash, report, say, write } from '../../tools/steps.mjs';
import { HANGS, hanging } from '../support/hanging-check';
import { good, journalOf, latch, piece, project, survivorsOf, worker } from '../support/job';

const PIECE = piece('01', { owns: ['src/'] });
const RESTS = { when: 'Do brigade piece 01', steps: [write('src/draft.txt', 'draft\n'), say('Go on?')] };

/** Commands that run in the folder `dir`, which lies beside the project. */
function at(box, name) {
  const dir = join(box.dir, '..', name);
  const brigade = (...args) => box.brigade(args, { cwd: dir });
  return {
    dir,
    do: (...args) => brigade(...args, '--yes'),
    status: async () => JSON.parse((await brigade('status', '--json')).stdout),
    findings: async () =>
      JSON.parse((await brigade('doctor', '--json')).stdout).findings.filter(
        ({ name }) => name === 'Worktree',
      ),
  };
}

async function copyOf(box, name = 'copy') {
  expect((await box.run('cp', ['-Rp', box.dir, `../${name}`])).exitCode).toBe(0);
  return at(box, name);
}

/** Leaves piece 01 resting in its worktree, with a draft that has not landed. Returns the worktree. */
async function rest(box) {
  await box.start('01', '--worktree');
  const { worktree } = await box.piece('01');
  expect(box.read(`${worktree}/src/draft.txt`)).toBe('draft\n');
  return worktree;
}

/** A project whose check needs a submodule's history, a shared Python environment and a neighbour. */
async function entangled(scenes) {
  const checks = ['grep -q good src/01.txt && git -C lib show HEAD:a && cat venv/bin/tool ../shared/a'];
  const box = await project({
    pieces: [{ ...PIECE, checks }],
    files: { '.gitignore': 'venv/\n', 'venv/pyvenv.cfg': '', 'venv/bin/tool': '', '../shared/a': 'a' },
    scenes,
  });
  const made = await box.run('sh', [
    '-ec',
    `git -C ../shared init -q; git -C ../shared add a; git -C ../shared commit -qm A
     git -c protocol.file.allow=always submodule -q add "$PWD/../shared" lib; git commit -qm Lib`,
  ]);
  expect(made).toMatchObject({ exitCode: 0 });
  return box;
}

test('after a rename the resting piece goes on in the same conversation, and lands', async () => {
  const box = await entangled([
    { ...RESTS, steps: [...RESTS.steps, good('01'), report('01'), say('Done.')] },
  ]);
  const worktree = await rest(box);
  const moved = at(box, 'renamed');
  renameSync(box.dir, moved.dir);
  expect(await moved.findings()).toMatchObject([
    { level: 'warning', text: expect.stringContaining('piece 01 is not linked') },
  ]);

  expect(await moved.do('start', '01', '--headless')).toMatchObject({ exitCode: 0 });
  expect((await moved.status()).pieces).toMatchObject([{ status: 'verified', strays: [] }]);
  expect([box.read(`${moved.dir}/src/draft.txt`), existsSync(worktree), existsSync(box.dir)]).toEqual([
    'draft\n',
    false,
    false,
  ]);

  renameSync(moved.dir, box.dir);
  const [{ log }] = journalOf(box).findLast(({ type }) => type === 'settled').result.checks;
  expect(box.read(log)).toContain('(exit 0)');
});

test('a copy gets its own worktree, and the job goes on in both', async () => {
  const box = await entangled([RESTS, worker('01', [good('01')])]);
  const worktree = await rest(box);
  const copy = await copyOf(box);
  expect((await copy.findings())[0].text).toContain('belongs to another copy');

  await copy.do('stop', '01');
  const own = (await copy.status()).pieces[0].worktree;
  expect(own).not.toBe(worktree);
  expect(readlinkSync(`${own}/venv/bin`)).toBe(`${copy.dir}/venv/bin`);
  expect(await copy.findings()).toEqual([]);
  expect(await copy.do('start', '01', '--headless')).toMatchObject({ exitCode: 0 });
  expect(box.read(`${copy.dir}/src/draft.txt`)).toBe('draft\n');

  expect(box.git('-C', worktree, 'status', '--short')).toBe('?? src/');
  expect([box.exists(`${worktree}/src/01.txt`), box.exists('src')]).toEqual([false, false]);
  box.write(`${worktree}/src/01.txt`, 'good too\n');
  expect(await box.do('check', '01')).toMatchObject({ exitCode: 0 });
  expect([box.read('src/draft.txt'), box.read('src/01.txt')]).toEqual(['draft\n', 'good too\n']);
});

test("finish, undo and a new job in a copy leave the original's worktree, even once the original has moved", async () => {
  const box = await project({ pieces: [PIECE], scenes: [RESTS] });
  const worktree = await rest(box);
  const link = box.read(`${worktree}/.git`);
  const [first, second, third] = [await copyOf(box, 'a'), await copyOf(box, 'b'), await copyOf(box, 'c')];
  expect(await first.do('finish')).toMatchObject({ exitCode: 0 });
  await second.do('plan', 'Something else', '--headless');
  expect(box.exists(`${second.dir}/.brigade/archive`)).toBe(true);
  renameSync(box.dir, `${box.dir}-away`);
  expect(await third.do('undo', '01')).toMatchObject({ exitCode: 0 });
  expect([box.read(`${worktree}/src/draft.txt`), box.read(`${worktree}/.git`)]).toEqual(['draft\n', link]);
});

test("a copy neither shows nor ends the original's run, its workers, their subagents or its check", async () => {
  const held = latch(good('01'));
  const input = { description: 'help', prompt: 'Help with it', isolation: 'worktree' };
  const box = await project({
    pieces: [piece('01'), piece('02', { checks: [`grep -q good src/02.txt && { ${HANGS}; }`] })],
    // A project with subagents of its own gets the tool.
    files: { '.claude/agents/helper.md': '---\nname: helper\ndescription: Helps\n---\nHelp.' },
    scenes: [
      worker('01', [{ tool: 'Agent', input }, { hang: true }]),
      { when: 'Help with it', steps: [held.step] },
      worker('02', [bash('touch "$HOME/hang"'), good('02')]),
    ],
  });
  const run = box.do('run');
  const [{ cwd }] = await Promise.all([held.reached, hanging(box)]);
  expect(cwd).toContain('subagent-');
  const before = () => [survivorsOf(box), box.git('worktree', 'list')];
  const was = before();
  const copy = await copyOf(box);

  expect((await copy.status()).run.status).toBe('dead');
  expect((await copy.do('stop')).stdout).toContain('Nothing is running');
  await copy.do('stop', '02');
  expect(await copy.do('finish')).toMatchObject({ exitCode: 0 });
  expect([before(), existsSync(cwd)]).toEqual([was, true]);
  expect((await box.status()).pieces.map(({ status }) => status)).toEqual(['running', 'checking']);
  await box.do('stop');
  await run;
});

test("a copy leaves alone the original's temporary worktree and its lock", async () => {
  const box = await project({ pieces: [piece('01')], config: { projectChecks: [HANGS] } });
  box.write(`${box.home}/hang`, '');
  const start = box.start('01');
  await hanging(box);
  const { state } = openWorkspace(box.dir).repo;
  const copy = await withMutex(state, 'journal', () => copyOf(box));
  process.kill(start.pid, 'SIGKILL');
  await start;
  const was = [survivorsOf(box), box.git('worktree', 'list')];
  expect(was[0]).toHaveLength(1);

  expect(await copy.do('stop', '01')).toMatchObject({ exitCode: 0 });
  expect([survivorsOf(box), box.git('worktree', 'list')]).toEqual(was);
  expect(box.git('-C', copy.dir, 'worktree', 'list').split('\n')).toHaveLength(1);
  await box.do('stop', '01');
  expect(survivorsOf(box)).toEqual([]);
});

test('a second path is no copy, a lost link is made again, and doctor names a worktree that is gone', async () => {
  const box = await project({ pieces: [PIECE], scenes: [RESTS] });
  const worktree = await rest(box);
  const moved = at(box, 'renamed');
  renameSync(box.dir, moved.dir);
  symlinkSync(moved.dir, box.dir);
  await moved.do('stop', '01');
  expect(journalOf(box).map(({ type }) => type)).not.toContain('relocated');

  // Only the repository that the worktree is linked to may remove it.
  const copy = await copyOf({ ...box, dir: moved.dir });
  vi.stubEnv('HOME', box.home).stubEnv('XDG_DATA_HOME', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  await removeWorktree(openWorkspace(copy.dir).repo, worktree);
  rmSync(`${box.dir}/.git/worktrees`, { recursive: true });
  await moved.do('stop', '01');
  expect(box.git('-C', worktree, 'status', '--short')).toBe('?? src/');

  rmSync(worktree, { recursive: true });
  expect((await moved.findings())[0].text).toContain('piece 01 is gone');
});

test("a copy of one of git's linked worktrees shares the original's job, so it may only read", async () => {
  const box = await project({ pieces: [PIECE], scenes: [RESTS] });
  box.git('worktree', 'add', '-q', '../linked');
  const linked = at(box, 'linked');
  await linked.do('start', '01', '--headless', '--worktree');
  const twin = await copyOf({ ...box, dir: linked.dir });
  const refused = await twin.do('finish');
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining('is a copy of')]);
  expect(await twin.findings()).toMatchObject([{ level: 'error' }]);
  expect(box.read(`${(await linked.status()).pieces[0].worktree}/src/draft.txt`)).toBe('draft\n');
});
