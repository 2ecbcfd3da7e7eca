import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, report, say, write } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { bad, CLEAN, good, jobFiles, journalOf, piece, project, survivorsOf, writeAll } from '../support/job';
import { sample } from '../support/sample';

const background = (command) => ({ tool: 'Bash', input: { command, run_in_background: true } });
const SERVER = background('sleep 300');
/** It ends once `release` lets it. */
const UNTIL_RELEASED = 'until rm "$HOME/go" 2>/dev/null; do sleep 0.1; done';
const SLOW = background(UNTIL_RELEASED);
const WAIT = say('I will wait for it.');
const DONE = [report('01'), say('Done.')];

const withWorker = (steps, { scenes = [], config, ...more } = {}) =>
  project({
    pieces: [piece('01')],
    config: { extraTools: ['all'], ...config },
    scenes: [{ when: 'Do brigade piece 01', steps }, ...scenes],
    ...more,
  });
const eventsOf = (box, type) => journalOf(box).filter((event) => event.type === type);

/** Lets the slow task end, once Brigade has seen a session wait for the `nth` time. */
async function release(box, nth = 1) {
  await until(`wait ${nth}`, () => eventsOf(box, 'waiting').length >= nth);
  box.write(`${box.home}/go`, '');
}

async function expectVerifiedAtOnce(box) {
  expect(await box.piece('01')).toMatchObject({ status: 'verified', attempts: [{ model: 'sonnet' }] });
  expect(eventsOf(box, 'settled')).toHaveLength(1);
}

test('a worker is left to wait for a command, and for a monitor after it was sent back', async () => {
  const monitor = {
    tool: 'Monitor',
    input: { description: 'tests', timeout_ms: 99_000, command: UNTIL_RELEASED },
  };
  const box = await withWorker([SLOW, WAIT, bad('01'), ...DONE, monitor, WAIT, good('01'), say('Mended.')]);
  const start = box.start('01');
  await until('its wait', () => eventsOf(box, 'waiting').length > 0);
  expect(await box.piece('01')).toMatchObject({
    status: 'running',
    note: expect.stringContaining('Waiting for a background task: until rm'),
  });
  await release(box);
  await release(box, 2);
  await start;
  await expectVerifiedAtOnce(box);
  expect(eventsOf(box, 'bounced')).toHaveLength(1);
});

test('a task that ends while the model still speaks wakes it all the same', async () => {
  const lateWait = async () => {
    box.write(`${box.home}/go`, '');
    await until('the task to end', () => !box.exists(`${box.home}/go`));
    return { ...WAIT, delay: 500 };
  };
  const box = await withWorker([SLOW, lateWait, good('01'), ...DONE]);
  await box.start('01');
  await expectVerifiedAtOnce(box);
});

test('a finished worker is not kept waiting by its server, nor after it was sent back', async () => {
  const box = await withWorker([SERVER, bad('01'), ...DONE, good('01'), say('Mended.')]);
  await box.start('01');
  await expectVerifiedAtOnce(box);
  expect([eventsOf(box, 'waiting'), survivorsOf(box)]).toEqual([[], []]);
});

test.each(
  sample([
    ['headless', { checkTimeoutSeconds: 8, stallMinutes: 0.1 }],
    ['tmux', { checkTimeoutSeconds: 4 }],
  ]),
)(
  'in a run only its own limit ends a wait, and the work is then judged on the same model: %s',
  async (host, config) => {
    const box = await withWorker([SLOW, WAIT, SERVER, bad('01'), WAIT, good('01'), say('Mended.')], {
      config,
      scenes: [CLEAN],
    });
    const run = box.do('run', '--host', host);
    await release(box);
    expect((await run).exitCode).toBe(0);
    await expectVerifiedAtOnce(box);
    expect(eventsOf(box, 'resumed')).toEqual([]);
    expect(eventsOf(box, 'bounced')[0].at).toBeGreaterThanOrEqual(eventsOf(box, 'waiting')[1].until);
  },
);

test('a planner and a reviewer may wait before they answer, and leave a server when they have', async () => {
  const box = await project({
    scenes: [
      {
        when: '/brigade:brigade',
        steps: [SLOW, WAIT, SERVER, writeAll(jobFiles([piece('01')])), say('Planned.')],
      },
      { when: 'Do brigade piece 01', steps: [good('01'), ...DONE] },
      { when: 'Do brigade review', steps: [SLOW, WAIT, SERVER, say('VERDICT: CLEAN')] },
    ],
  });
  const plan = box.do('plan', 'Test job', '--no-route', '--headless');
  await release(box);
  await plan;
  await box.start('01');
  const review = box.do('review', '--headless');
  await release(box, 2);
  await review;
  expect(box.read('.brigade/reviews/final.md')).toBe('VERDICT: CLEAN\n');
  expect([eventsOf(box, 'waiting').length, eventsOf(box, 'bounced'), eventsOf(box, 'paused')]).toEqual([
    2,
    [],
    [],
  ]);
});

test('a chat that waits is not judged, and needs the person once the wait has run out', async () => {
  const box = await withWorker([bad('01'), ...DONE, SLOW, WAIT, good('01'), say('Mended.')], {
    config: { checkTimeoutSeconds: 2 },
  });
  box.terminal('brigade', ['start', '01', '--yes']);
  await until('its wait to run out', () => eventsOf(box, 'paused').length > 0);
  expect(await box.piece('01')).toMatchObject({ status: 'needs-you', note: WAIT.text });
  await release(box);
  await box.reaches('01', 'verified');
  expect(eventsOf(box, 'bounced')).toHaveLength(1);
});

const agent = (more) => ({
  tool: 'Agent',
  input: { description: 'help', prompt: 'Help with it', subagent_type: 'general-purpose', ...more },
});
const HAND_BACK = { tool: 'SubagentHandback', input: { message: 'Helped.' } };
const ISOLATED = {
  input: agent({ isolation: 'worktree' }),
  definition: agent({ subagent_type: 'loner' }),
  workflow: {
    tool: 'Workflow',
    input: {
      script: `export const meta = { name: 'help', description: 'help', phases: [] };
        await agent('Help with it', { isolation: 'worktree' });`,
    },
  },
};
const LONER = {
  '.claude/agents/loner.md': '---\nname: loner\ndescription: Helps\nisolation: worktree\n---\nHelp.\n',
};

function expectNoWorktree(box) {
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(box.git('branch', '--list', '--format=%(refname:short)')).not.toMatch(/worktree|agent/);
  expect(readdirSync(`${box.home}/.local/share/brigade/worktrees`)).toEqual([]);
}

test.each([
  ['input', 'start'],
  ['workflow', 'start'],
  ['definition', 'run'],
])("a subagent isolated by its %s works for the session's folder, under its guard: %s", async (by, door) => {
  const helper = [
    write('src/02.txt', 'x'),
    bash('echo x > other.txt; sed -i.bak s/half/good/ src/01.txt; rm src/01.txt.bak'),
    by === 'workflow' ? say('Helped.') : HAND_BACK,
  ];
  const box = await withWorker(
    [write('src/01.txt', 'half\n'), ISOLATED[by], WAIT, bash('cat src/01.txt'), ...DONE],
    {
      files: LONER,
      scenes: [{ when: 'Help with it', steps: helper }, CLEAN],
    },
  );
  await (door === 'run' ? box.do('run') : box.start('01'));
  await expectVerifiedAtOnce(box);
  expect(['src/01.txt', 'src/02.txt', 'other.txt'].map(box.read)).toEqual(['good\n', null, null]);
  expect(box.heard('src/02.txt belongs to no piece')).toHaveLength(1);
  // The work is there by the time the session is woken.
  expect(box.heard(/src\/01.txt are now in your folder.*other.txt, which you do not own/)).toHaveLength(1);
  expect(box.heard(/^good$/m)).toHaveLength(1);
  expectNoWorktree(box);
});

test("a subagent's work that conflicts is left to the session, and stopping the session removes the worktree", async () => {
  const afterTheWorker = async () => {
    await until('the worker to wait', () => eventsOf(box, 'waiting').length > 0);
    return bad('01');
  };
  const box = await withWorker([ISOLATED.input, good('01'), WAIT, { hang: true }], {
    scenes: [{ when: 'Help with it', steps: [afterTheWorker, HAND_BACK] }],
  });
  const start = box.start('01');
  await until('word of the conflict', () => box.heard('could not be merged: src/01.txt').length > 0);
  await box.do('stop', '01');
  await start;
  expect(box.read('src/01.txt')).toBe('good\n');
  expectNoWorktree(box);
});

test("with the plugin, an ordinary chat gets Claude Code's own worktree, and an adopted one is told to do without", async () => {
  const box = await withWorker([ISOLATED.input, good('01'), ...DONE], {
    scenes: [
      { when: 'Something else', steps: [ISOLATED.input, WAIT] },
      { when: 'Help with it', steps: [write('any.txt', 'x'), HAND_BACK] },
    ],
  });
  await box.do('hooks', 'install');
  await box.do('trust');
  const chat = (text) => box.claude(['-p', '--model', 'sonnet', '--permission-mode', 'auto', text]);
  await chat('Do brigade piece 01');
  expect(box.heard('Start the subagent without isolation')).toHaveLength(1);
  await expectVerifiedAtOnce(box);
  await chat('Something else');
  expect(box.git('worktree', 'list')).toContain('.claude/worktrees/agent-');
});
