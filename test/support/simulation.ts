import { configSchema } from '../../src/model/config';
import { digest } from '../../src/model/digest';
import { ANY_JOB } from '../../src/model/events';
import { tasksOf } from '../../src/model/queries';
import { readJob } from '../../src/plan/read-job';
import { appendEntry, stampedEntry } from '../../src/plan/progress-entries';
import { attemptFor } from '../../src/state/next-attempt';
import { derive } from '../../src/state/derive';
import { contractDigest, readHistory } from '../../src/history/job-history';
import { jobFiles } from './job';

const FAILING = [{ command: 'x', exit: 1, timedOut: false, ms: 1, output: '', log: '' }];
const BASE = { tree: 't', unseen: {} };

/** A job with no processes and no git: each verb appends what its action would, and `choose` plays the world. */
export function simulate(pieces, choose) {
  const files = jobFiles(pieces);
  const events = [];
  const living = new Set();
  let ids = 0;
  const jobs = new Map();
  const look = () => {
    const key = JSON.stringify(files);
    const job = jobs.get(key) ?? jobs.set(key, readJob(files)).get(key);
    const history = readHistory(job, events);
    return {
      job,
      history,
      state: derive(job, history, configSchema.parse({}), {
        now: events.length,
        alive: ({ pid }) => living.has(pid),
        holds: () => true,
        head: () => null,
      }),
    };
  };
  const name = look().history.job;
  const add = (...bodies) =>
    bodies.forEach((body) => events.push({ v: 1, at: events.length + 1, job: name ?? ANY_JOB, ...body }));
  const stamp = (task, status, lines = []) => {
    const made = (++ids).toString(16);
    files['.brigade/progress.md'] = appendEntry(
      files['.brigade/progress.md'],
      stampedEntry({ task, status, stamp: made, lines }),
    );
    return made;
  };
  const pin = (task, basis, contract = { owns: [], checks: ['x'] }) =>
    add({
      type: 'pinned',
      task,
      pin: {
        contract,
        basis,
        config: configSchema.parse({}),
        base: BASE,
        head: null,
        worktree: null,
        holdsUncommitted: false,
      },
    });
  const pinPiece = (id) => {
    const piece = look().job.pieces.find((piece) => piece.id === id);
    pin(id, contractDigest(piece), { owns: piece.owns, checks: piece.checks });
  };
  const close = (task) => task.session && add({ type: 'ended', session: task.session.id });
  const open = (task, role, model, continues) => {
    const proc = { pid: ++ids, born: '' };
    living.add(proc.pid);
    const session = String(proc.pid);
    add({
      type: 'started',
      session,
      task,
      role,
      model,
      effort: null,
      mode: choose(['chat', 'headless']),
      proc,
      mark: '',
      continues,
    });
    add({ type: 'hello', session, chat: session, transcript: '', proc });
  };
  const settle = (task) => {
    const outcome = choose(['passed', 'passed', 'failed', 'failed', 'blocked', 'check-broken', 'conflict']);
    const change = { before: 'a', after: 'b' };
    if (outcome === 'passed' && choose([true, false])) add({ type: 'landed', task, tree: 'b', change });
    const result = {
      outcome,
      reason: outcome,
      checks: outcome === 'passed' ? [] : FAILING,
      stamp: stamp(task, outcome === 'passed' ? 'done' : 'partial'),
    };
    add({ type: 'settled', task, result, mark: '', change });
  };

  /** Something happens to an open session. */
  function happen({ id, role, session: { id: session } }) {
    const what = choose(['finishes', 'finishes', 'finishes', 'asks', 'pauses', 'fails', 'dies', 'edits']);
    if (what === 'dies') living.delete(Number(session));
    else if (what === 'asks') add({ type: 'asked', session, summary: 'Run x' });
    else if (what === 'edits')
      add({ type: 'tool', session, call: 'c', summary: 'Edit', model: '', path: 'x' });
    else if (what !== 'finishes')
      add({
        type: 'paused',
        session,
        message: '',
        failure: what === 'fails' ? { kind: 'timeout' } : undefined,
      });
    else if (role !== 'reviewer') settle(id);
    else {
      files[`.brigade/reviews/${id.replace('review-', '')}.md`] =
        `1. \`a.ts:${++ids}\` is wrong\n\n${choose(['VERDICT: CLEAN', 'VERDICT: DEFECTS', ''])}`;
      add({ type: 'answered', session });
    }
  }

  function take({ verb, task: id, wave }) {
    const { state, history } = look();
    const task = tasksOf(state).find((task) => task.id === id);
    if (['start', 'retry', 'resume', 'redo', 'review'].includes(verb)) {
      const { model, carriesOn } = attemptFor(task, history.tasks.get(id)?.sessions.at(-1));
      close(task);
      if (verb === 'review') pin(id, '');
      else if (task.status === 'ready') pinPiece(id);
      open(id, task.role, model, verb !== 'review' && carriesOn !== undefined);
    } else if (verb === 'fix') {
      const review = state.reviews.find((review) => review.task === task);
      pin(`fix-${review.id}`, digest(review.answer.text));
      open(`fix-${review.id}`, 'fix', 'sonnet', false);
    } else if (verb === 'fix-wave') {
      pin(`fix-wave-${wave}`, String(history.waves.get(wave).checkedAt));
      open(`fix-wave-${wave}`, 'fix', 'sonnet', false);
    } else if (verb === 'check-wave') add({ type: 'wave-checked', wave, checks: choose([[], FAILING]) });
    else if (verb === 'check') settle(id);
    else if (verb === 'stop') close(task);
    else if (verb === 'accept' || verb === 'undo') {
      close(task);
      if (verb === 'accept') add({ type: 'accepted', task: id, stamp: stamp(id, 'done') });
      else
        add({ type: 'undone', task: id, dependents: [], stamp: stamp(id, 'partial', ['Outcome: undone']) });
    }
  }

  return { state: () => look().state, happen, take };
}
