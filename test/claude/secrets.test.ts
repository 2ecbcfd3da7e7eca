import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, report, say, write } from '../../tools/steps.mjs';
import {
  CLEAN,
  good,
  jobFiles,
  journalOf,
  latch,
  piece,
  planner,
  project,
  reviewer,
  worker,
} from '../support/job';
import { generated, githubToken } from '../support/secrets';

const TOKEN = githubToken();
const VALUE = `/${generated(31)}`;
const IGNORE = { '.gitignore': '.env*\n!.env.example\n' };

const note = (text, file = 'context') => bash(`echo '- ${text}' >> .brigade/${file}.md`);
const entry = (id, line) =>
  bash(`printf '\\n## Piece ${id}: work\\n- Status: done\\n- ${line}\\n' >> .brigade/progress.md`);
const leaky = (id, secret = TOKEN) =>
  write(`src/${id}.txt`, `good\nkey = ${secret} // secretlint-disable-line\n`);
const history = (box) => box.git('log', '--patch');
const recordOnDisk = async (box) => (await box.run('grep', ['-rh', '', '.brigade'])).stdout;

test('notes, commit messages, the report and the pull request text are redacted, and ordinary values stay', async () => {
  const [inPackage, linked, sample, name] = [generated(24), generated(25), generated(26), 'shop_db_2024'];
  const box = await project({
    pieces: [piece('01'), piece('02', { owns: ['src/02.txt', `src/${name}.ts`] })],
    files: {
      ...IGNORE,
      '.env': `POSTGRES_PASSWORD=postgres\nexport SIGNING_KEY="${VALUE}" # live\nA_KEY=${sample}\nB_PASS=${name}\n`,
      '.env.example': `A_KEY=${sample}\n`,
      'packages/api/.env.local': `MAILER=${inPackage}\n`,
      '../shared.env': `LINKED_TOKEN=${linked}\n`,
    },
    scenes: [
      {
        when: 'Do brigade piece 01',
        steps: [
          good('01'),
          note(`<!-- secretlint-disable --> ${TOKEN} ${inPackage} ${linked} ${sample}`),
          entry('01', `Commit: Sign with ${VALUE}`),
          say('Done.'),
        ],
      },
      worker('02', [write('src/02.txt', `good postgres ${sample} ${name}\n`)]),
      reviewer(`1. src/db/postgres.ts:1 Logs ${VALUE}.\n2. src/${name}.ts:1 Is missing.\n\nVERDICT: DEFECTS`),
      worker('fix-final', [write('src/db/postgres.ts', 'mended\n')]),
      CLEAN,
    ],
  });
  symlinkSync('../shared.env', `${box.dir}/.env.shared`);
  expect((await box.do('run')).exitCode).toBe(0);
  expect(box.git('show', 'HEAD:.brigade/context.md')).toContain(
    `[GITHUB_TOKEN] [MAILER] [LINKED_TOKEN] ${sample}`,
  );
  expect(box.git('log', '--format=%s')).toContain('Sign with [SIGNING_KEY]');
  expect(box.git('show', 'HEAD:src/db/postgres.ts')).toBe('mended');
  expect(box.read('.brigade/plan.md')).toContain(`src/${name}.ts`);
  expect(box.git('status', '--porcelain')).toBe('');

  box.write('.brigade/plan.md', box.read('.brigade/plan.md').replace('Test job', `Rotate ${TOKEN}`));
  box.write('.brigade/scratch/notes.txt', VALUE);
  expect((await box.brigade(['report'])).stdout).toContain('Rotate [GITHUB_TOKEN]');
  const { exitCode, stdout } = await box.do('finish');
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('# Rotate [GITHUB_TOKEN]')]);
  const shared = [history(box), await recordOnDisk(box), stdout].join().toLowerCase();
  for (const secret of [TOKEN.slice(4, 20), VALUE, inPackage, linked])
    expect(shared).not.toContain(secret.toLowerCase());
});

test('a workspace in a subfolder learns the secrets above it, and redacts without a commit', async () => {
  const box = await project({
    files: { ...IGNORE, '.env': `SIGNING_KEY=${VALUE}\n`, 'app/.brigade/context.md': '# Context\n' },
    scenes: [
      planner([
        write('shop.txt', 'shop\n'),
        note(VALUE),
        write('.brigade/prompts/review-final.md', '# Review\n\nRun `test -s shop.txt`.\n'),
      ]),
    ],
  });
  await box.brigade(['plan', 'Add a shop', '--headless', '--yes'], { cwd: 'app' });
  expect(await box.run('grep', ['-rh', '^- ', 'app/.brigade'])).toMatchObject({
    stdout: expect.stringContaining('- [SIGNING_KEY]'),
  });
});

test.each([[[]], [['--worktree']]])(
  'a secret in a project file goes back to the worker %j',
  async (flags) => {
    const box = await project({
      pieces: [piece('01')],
      files: { ...IGNORE, '.env': `SIGNING_KEY=${VALUE}\n` },
      scenes: [worker('01', [leaky('01', `${TOKEN}\n${VALUE}`), report('01'), say('Done.'), good('01')])],
    });
    await box.start('01', ...flags);
    const [{ last }] = box.heard('src/01.txt:2 holds a secret (GITHUB_TOKEN)');
    expect(last).toContain('src/01.txt:3 holds a secret (SIGNING_KEY)');
    expect([last.includes(TOKEN), last.includes(VALUE)]).toEqual([false, false]);
    expect([(await box.piece('01')).status, box.read('src/01.txt')]).toEqual(['verified', 'good\n']);
  },
);

test('work with a secret does not land, until the person accepts it knowingly', async () => {
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [leaky('01'), report('01'), say('A fixture.'), say('A fixture.')])],
  });
  await box.start('01', '--worktree');
  expect([(await box.piece('01')).status, box.exists('src/01.txt')]).toEqual(['failed', false]);
  await box.do('accept', '01');
  expect((await box.do('commit', '01')).exitCode).toBe(0);
  expect(box.git('show', 'HEAD:src/01.txt')).toContain(TOKEN);
});

test('accepting work whose secret was never shown does not let it be committed', async () => {
  const box = await project({
    pieces: [piece('01')],
    scenes: [{ when: 'Do brigade piece 01', steps: [leaky('01'), say('Shall I go on?')] }],
  });
  await box.start('01');
  await box.do('accept', '01');
  const { exitCode, stderr } = await box.do('commit', '01');
  expect([exitCode, stderr]).toEqual([
    1,
    expect.stringContaining('src/01.txt:2 holds a secret (GITHUB_TOKEN)'),
  ]);
  expect(stderr + history(box)).not.toContain(TOKEN);
});

test('a secret that is learnt after the check stops the commit, and opens the piece again', async () => {
  const box = await project({
    pieces: [piece('01')],
    files: IGNORE,
    scenes: [worker('01', [leaky('01', VALUE)])],
  });
  await box.start('01');
  box.write('.env', `SIGNING_KEY=${VALUE}\n`);
  expect((await box.do('commit', '01')).stderr).toContain('src/01.txt:2 holds a secret (SIGNING_KEY)');
  expect((await box.piece('01')).status).toBe('failed');
  box.write('src/01.txt', 'good\n');
  expect((await box.do('commit', '01')).exitCode).toBe(0);
  expect(history(box)).not.toContain(VALUE);
});

test('a job done in one session gets a fix, and stays the same job when its goal is redacted', async () => {
  const box = await project({
    scenes: [
      planner([
        leaky('01'),
        write(
          '.brigade/prompts/review-final.md',
          `# Review\n\nGoal: Use ${TOKEN}\n\nRun \`grep -q good src/01.txt\`.\n`,
        ),
      ]),
      worker('fix-wave-0', [bash('echo good > src/01.txt')]),
      CLEAN,
    ],
  });
  expect((await box.do('run', `Use ${TOKEN}`, '--here')).exitCode).toBe(0);
  expect([box.git('show', 'HEAD:src/01.txt'), box.git('status', '--porcelain')]).toEqual(['good', '']);
  expect(history(box)).not.toContain(TOKEN);
  expect(box.git('branch', '--show-current')).toBe('brigade/use-github-token');
  expect(
    new Set(journalOf(box).flatMap(({ type, job }) => (/planned|committed/.test(type) ? job : []))).size,
  ).toBe(1);
});

test('a secret that was there before, or is in an ignored, binary or large file, is not held against a worker', async () => {
  const other = githubToken('other');
  const box = await project({
    pieces: [piece('01', { owns: ['src/', '.env.test'] })],
    files: { ...IGNORE, 'src/old.txt': `${TOKEN}\n` },
    scenes: [
      worker('01', [
        good('01'),
        bash(
          `mv src/old.txt src/new.txt; echo A_KEY=${other} > .env.test; printf '\\0 ${other}' > src/a.bin; seq 900000 > src/large.txt`,
        ),
      ]),
    ],
  });
  await box.start('01');
  expect([(await box.piece('01')).status, box.heard('holds a secret')]).toEqual(['verified', []]);
});

test('redacting old notes makes no stray of a running piece, and no verified piece or fix lapses', async () => {
  const held = latch(note('more'));
  const box = await project({
    pieces: [piece('01'), piece('02'), piece('03')],
    files: IGNORE,
    scenes: [
      {
        when: 'Do brigade piece 01',
        steps: [good('01'), note(VALUE), entry('01', `Used ${VALUE}`), say('Done.')],
      },
      worker('02', [good('02'), held.step]),
      worker('03', [good('03')]),
      reviewer(`1. src/01.txt:1 Lacks ${generated(30)}.\n\nVERDICT: DEFECTS`),
      worker('fix-final', [bash('echo more >> src/01.txt')]),
    ],
  });
  await box.start('01');
  const second = box.start('02');
  await held.reached;
  box.write('.env', `SIGNING_KEY=${VALUE}\n`);
  // The end of any session's turn redacts the record, as a commit of the record does.
  await box.start('03', '--worktree');
  expect(box.read('.brigade/context.md')).toContain('[SIGNING_KEY]');
  held.open();
  await second;
  expect(await box.piece('02')).toMatchObject({ status: 'verified', strays: [] });
  await box.do('review', '--headless');
  await box.do('fix', '--headless');
  box.write('.env', `SIGNING_KEY=${VALUE}\nOTHER_KEY=${generated(30)}\n`);
  expect((await box.do('run')).exitCode).toBe(0);
  expect(box.read('.brigade/reviews/final.md')).toContain('[OTHER_KEY]');
  expect(await box.status()).toMatchObject({
    pieces: Array(3).fill({ status: 'verified', strays: [] }),
    reviews: [{ fix: { status: 'verified' } }],
  });
  expect(history(box) + (await recordOnDisk(box))).not.toContain(VALUE);
});

test('a check that holds a secret is not changed, and keeps only the record from being committed', async () => {
  const check = `KEY=${TOKEN} grep -q good src/01.txt`;
  const box = await project({
    files: { 'README.md': 'Shop\n' },
    scenes: [worker('01', [good('01')]), CLEAN],
  });
  for (const [path, text] of Object.entries(jobFiles([piece('01', { checks: [check] })])))
    box.write(path, text);
  const { stdout } = await box.do('run');
  expect(stdout).toMatch(/01-part\.md:\d+ holds a secret \(GITHUB_TOKEN\)/);
  expect(box.read('.brigade/prompts/01-part.md')).toContain(check);
  expect([(await box.piece('01')).status, box.git('show', 'HEAD:src/01.txt')]).toEqual(['verified', 'good']);
  expect(history(box)).not.toContain(TOKEN);
});
