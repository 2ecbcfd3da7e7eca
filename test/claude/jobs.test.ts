import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, say, write } from '../../tools/model.mjs';
import { ensureGh } from '../../tools/programs.mjs';
import { until } from '../../tools/until.mjs';
import { addOrigin, startGitHub } from '../support/github';
import { CLEAN, good, latch, piece, planReview, project, worker, writeAll } from '../support/job';
import { checkoutOf, jobsOf, plannerOf, statusOf, workOn } from '../support/two-jobs';
import { leaveUsersWork, USERS_FILES, worktreesOf } from '../support/users-work';

const ok = ({ exitCode, stdout, stderr }) => (expect(exitCode, stdout + stderr).toBe(0), stdout);

test('two jobs run at once, while the user edits, commits and switches branch', async () => {
  const [apples, pears] = [latch(good('01')), latch(good('11'))];
  const intrude = (box) => [write(`${box.dir}/new.txt`, 'mine'), bash(`echo mine > '${box.dir}/both.txt'`)];
  const box = await project({
    files: { ...USERS_FILES, 'pears.md': 'An old spec\n' },
    scenes: [
      plannerOf('Apples', [piece('01', { checks: ['grep -q good src/01.txt && test -f src/key.secret'] })]),
      plannerOf('pears.md', [piece('11'), piece('12')]),
      planReview(),
      worker('01', [apples.step, () => intrude(box)[0], () => intrude(box)[1]]),
      worker('11', [pears.step]),
      worker('12', [good('12')]),
      CLEAN,
    ],
  });
  const start = box.git('rev-parse', 'HEAD');
  const remote = addOrigin(box);
  leaveUsersWork(box);
  box.write('pears.md', 'Pears, as not yet committed\n');
  const before = checkoutOf(box);

  const first = ok(await box.do('run', 'Apples', '--detach', '--workers', '2'));
  expect(first).toMatch(
    /Not seen by the job \(!\) +both.txt, edited.txt, pears.md, src\/notes.txt and staged.txt/,
  );
  expect(first).toContain('add --here');
  await apples.reached;
  const second = box.do('run', 'pears.md', '--workers', '2');
  const { cwd } = await pears.reached;
  expect(box.read(`${cwd}/pears.md`)).toContain('not yet committed');
  expect([box.read(`${cwd}/edited.txt`), box.exists(`${cwd}/src/notes.txt`)]).toEqual(['old\n', false]);
  expect(checkoutOf(box)).toEqual(before);

  // Two workers are at work between the two jobs, so piece 12 has to wait.
  await until('the third piece to wait', async () =>
    (await statusOf(box, 'pears')).run.doing.includes('another job'),
  );
  expect(box.heard('Do brigade piece 12')).toEqual([]);
  expect(await box.do('stop')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/--job.*apples.*pears/s),
  });
  expect((await box.do('run', 'Apples')).stderr).toContain('An unattended run is going on');
  expect((await box.brigade(['status'], { cwd: 'src' })).stdout).toMatch(/job pears.*Other jobs.*apples/s);

  box.git('commit', '-qm', 'Mine');
  box.git('switch', '-qc', 'elsewhere');
  box.write('src/01.txt', 'the user has one too\n');
  const changed = checkoutOf(box);
  apples.open();
  pears.open();
  ok(await second);
  ok(await box.do('watch', '--job', 'app'));

  expect(checkoutOf(box)).toEqual(changed);
  expect(box.heard("is the user's checkout")).toHaveLength(2);
  for (const [job, files] of Object.entries({
    apples: ['src/01.txt'],
    pears: ['src/11.txt', 'src/12.txt'],
  })) {
    const { finished, proof } = await statusOf(box, job);
    expect([finished, proof.status, proof.commit]).toEqual([
      true,
      'passed',
      box.git('rev-parse', `brigade/${job}`),
    ]);
    expect(workOn(box, `brigade/${job}`, start)).toEqual(files);
  }

  expect((await box.do('finish', '--push')).exitCode).toBe(2);
  expect(ok(await box.do('finish', '--push', '--job', 'apples'))).toContain('Its folder is removed.');
  expect(remote('ls-tree', '-r', '--name-only', 'brigade/apples')).not.toContain('.brigade');
  expect(checkoutOf(box)).toEqual(changed);
  expect(await jobsOf(box)).toMatchObject({ jobs: [{ name: 'pears' }], finished: [{ name: 'apples' }] });

  // The repository is moved, and the other job comes along into the checkout with all that was verified.
  const moved = { cwd: `${box.dir} 2` };
  renameSync(box.dir, moved.cwd);
  const here = async (...args) => ok(await box.brigade([...args, '--yes'], moved));
  await box.run('git', ['stash', '-q'], moved);
  expect(await here('checkout')).toContain('Your checkout is on brigade/pears');
  expect(JSON.parse(await here('status', '--json'))).toMatchObject({
    job: 'here',
    finished: true,
    pieces: [{ status: 'verified' }, { status: 'verified' }],
  });
  await here('finish');
  renameSync(moved.cwd, box.dir);
  expect([box.read('src/12.txt'), worktreesOf(box)]).toEqual(['good\n', []]);
});

test('a job is updated from main, finished, followed up from its pull request, and discarded', async () => {
  const shared = (text) => write('list.txt', text);
  const box = await project({
    files: { 'list.txt': 'one\n' },
    tools: [await ensureGh()],
    scenes: [
      plannerOf('apples.md', [piece('01', { owns: ['list.txt'], checks: ['grep -q apples list.txt'] })], {
        '.brigade/context.md': '# Context\nThe list is sorted by colour.\n',
      }),
      planReview(),
      worker('01', [shared('one\napples\n')]),
      {
        ...worker('fix-proof', [bash('echo >> list.txt')]),
        steps: [
          bash('echo >> list.txt'),
          say('Done.'),
          ...worker('fix-proof', [shared('one\nplums\napples\n')]).steps,
        ],
      },
      CLEAN,
      {
        when: '/brigade:brigade Address',
        steps: [
          bash('cat .brigade/context.md'),
          writeAll({
            'list.txt': 'one\nplums\nred apples\n',
            '.brigade/prompts/review-final.md':
              '# Review\n## Goal\n> Say red\n\n## Your review\nRun `grep -q red list.txt`.\n',
          }),
          say('Built.'),
        ],
      },
    ],
  });
  addOrigin(box);
  const github = await startGitHub(box);
  box.write('apples.md', 'Add apples.\n');
  ok(await box.do('run', 'apples.md'));

  // Main has got the same line, the spec, and the record of another job.
  box.write('list.txt', 'one\nplums\n');
  box.write('other.txt', 'other\n');
  box.write('.brigade/prompts/01-other.md', '# Piece 01: other\n');
  box.git('add', '--all');
  box.git('commit', '-qm', 'Plums');
  box.git('rm', '-rq', '.brigade');
  const before = checkoutOf(box);
  expect(ok(await box.do('update'))).toContain('Its conflicts in list.txt go to a fix.');
  expect(box.git('show', 'brigade/apples:list.txt', 'brigade/apples:other.txt')).toBe(
    'one\nplums\napples\nother',
  );
  expect(box.git('log', '-p', '-m', 'brigade/apples', '--', 'list.txt')).not.toContain('<<<<');
  expect(box.git('merge-base', 'main', 'brigade/apples')).toBe(box.git('rev-parse', 'main'));
  expect(await box.status()).toMatchObject({
    finished: true,
    problems: [],
    proof: { commit: box.git('rev-parse', 'brigade/apples') },
  });
  expect(ok(await box.do('update'))).toContain('has all of main already');

  ok(await box.do('finish', '--pr'));
  const comment = (body, __typename = 'User') => ({ author: { login: 'reviewer', __typename }, body });
  github.comments = {
    comments: { nodes: [comment('Coverage is 80%', 'Bot')] },
    latestReviews: { nodes: [] },
    reviewThreads: {
      nodes: [
        { isResolved: false, path: 'list.txt', line: 3, comments: { nodes: [comment('Say which colour.')] } },
        { isResolved: true, path: 'list.txt', line: 1, comments: { nodes: [comment('Settled.')] } },
      ],
    },
  };
  const asked = await box.brigade(['follow-up', '--comments']);
  expect([asked.exitCode, asked.stdout]).toEqual([
    2,
    expect.stringMatching(/list.txt:3\s+reviewer: Say which colour/),
  ]);
  expect(asked.stdout).not.toMatch(/Coverage|Settled/);
  const tip = box.git('rev-parse', 'brigade/apples');
  ok(await box.do('follow-up', '--comments'));
  expect(
    box.heard('sorted by colour').filter(({ typed }) => typed.startsWith('/brigade:brigade')),
  ).toHaveLength(1);
  expect(box.git('diff', tip, 'brigade/apples', '--', 'list.txt')).toContain('+red apples');

  const { folder } = await box.status();
  box.write(`${folder}/idea.txt`, 'not committed\n');
  const [, saved] = /--source=(\w+)/.exec(ok(await box.do('discard')));
  box.git('gc', '-q', '--prune=now');
  expect(box.git('show', `${saved}:idea.txt`, 'brigade/apples:list.txt')).toBe(
    'not committed\none\nplums\nred apples',
  );
  expect([box.exists(folder), worktreesOf(box), checkoutOf(box).files]).toEqual([false, [], before.files]);
});

test('a project that works only in the checkout has its job there', async () => {
  const box = await project({
    files: { 'check.sh': 'test -d .git\n' },
    config: { projectChecks: ['sh check.sh'] },
    scenes: [plannerOf('Apples', [piece('01')]), planReview(), worker('01', [good('01')]), CLEAN],
  });
  expect(ok(await box.do('run', 'Apples'))).toContain('It works in your checkout');
  expect([box.read('src/01.txt'), box.git('branch', '--show-current'), worktreesOf(box)]).toEqual([
    'good\n',
    'brigade/apples',
    [],
  ]);
  expect((await jobsOf(box)).jobs).toMatchObject([{ name: 'here', finished: true }]);
});

test("a job's folder never costs a file of the user's, or a commit that only it has", async () => {
  const planning = latch(say('Never said.'));
  const box = await project({
    files: { '.gitignore': 'local.txt\n', '../shared/spec.md': 'A spec\n' },
    scenes: [{ when: '/brigade:brigade', steps: [planning.step] }],
  });
  symlinkSync('../shared', `${box.dir}/docs`);
  box.git('add', 'docs');
  box.git('commit', '-qm', 'Link');
  box.write('local.txt', 'mine\n');
  ok(await box.do('run', 'docs/spec.md', '--detach', '--job', 'spec'));
  const { cwd } = await planning.reached;
  expect((await box.do('discard')).stderr).toContain('run is going on');
  ok(await box.do('stop'));
  expect(box.read('../shared/spec.md')).toBe('A spec\n');
  expect((await box.do('discard', '--job', 'spe')).exitCode).toBe(2);

  const there = (...args) => box.git('-C', cwd, ...args);
  there('switch', '-q', '--detach');
  box.write(`${cwd}/local.txt`, 'theirs\n');
  there('add', '-f', 'local.txt');
  there('commit', '-qm', 'Track it');
  expect((await box.do('discard')).stderr).toContain('commits that are on no branch');
  there('switch', '-qC', 'brigade/spec');
  expect((await box.do('checkout')).stderr).toContain('local.txt');
  expect([box.read('local.txt'), there('branch', '--show-current')]).toEqual(['mine\n', 'brigade/spec']);

  rmSync(cwd, { recursive: true });
  expect(await jobsOf(box)).toMatchObject({ jobs: [], gone: [{ name: 'spec' }] });
  expect(ok(await box.do('discard', '--job', 'spec'))).toContain('Its commits stay on brigade/spec.');
  expect(worktreesOf(box)).toEqual([]);
});

test('a conflict over a deleted file is settled by a fix that leaves the file as it is', async () => {
  const box = await project({
    files: { 'list.txt': 'one\n' },
    scenes: [
      plannerOf('Apples', [piece('01', { owns: ['list.txt'], checks: ['grep -q apples list.txt'] })]),
      planReview(),
      worker('01', [write('list.txt', 'one\napples\n')]),
      worker('fix-proof', [bash('cat .brigade/prompts/fix-proof.md')]),
      CLEAN,
    ],
  });
  ok(await box.do('run', 'Apples'));
  box.git('rm', '-q', 'list.txt');
  box.git('commit', '-qm', 'No list');
  ok(await box.do('update'));
  expect(box.heard('modify/delete')).not.toEqual([]);
  expect(box.git('show', 'brigade/apples:list.txt')).toBe('one\napples');
  expect(await box.status()).toMatchObject({ finished: true, waiting: [] });
});
