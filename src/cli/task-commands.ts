import { findTask, loadJob } from '../actions/base/job-view';
import { runWithRetries } from '../actions/drivers/retry';
import { JobExists, newJob } from '../actions/job/new-job';
import { withJobLock } from '../actions/lock/job-lock';
import { perform, type PlainVerb } from '../actions/perform';
import type { Launch, LaunchOptions } from '../actions/session/open-session';
import { stop } from '../actions/session/stop';
import { changeTask } from '../actions/task/change-task';
import { CheckoutBusy } from '../actions/task/start';
import { followRun, steerRun } from '../actions/unattended/control-run';
import { findWorkspace, type Workspace } from '../io/workspace';
import { checkNotes } from '../model/display/check-summary';
import { taskName } from '../model/display/format';
import type { Intent } from '../model/intent';
import type { PieceChange } from '../model/job';
import { tasksOf, wavesAndProof } from '../model/queries';
import { Refusal } from '../model/refusal';
import { isLive } from '../model/run';
import { isBusy, isDone, type State } from '../model/state';
import { atTerminal, confirm, type Flags, trustedWorkspace } from './confirm';
import { progressDisplay } from './live-progress';
import { nextLines } from './next-command';
import { plain, printJson, say, show } from './print';
import { inWorkspace } from './read-commands';
import { type RouteFlags, routingOf } from './route';
import { statusJson } from './status-json';
import { failureLines, problemLine, reviewLines, statusLines, taskLines } from './status-text';

/** With no terminal there is nobody to chat with. */
const launchOptionsFor = (flags: Flags): LaunchOptions => ({
  mode: flags.headless || flags.json || !atTerminal() ? 'headless' : 'chat',
});

export async function act(
  intent: Intent & { verb: PlainVerb },
  flags: Flags & { worktree?: boolean },
): Promise<number> {
  const workspace = await trustedWorkspace(flags);
  const paths = intent.paths?.length ? intent.paths.map((path) => inWorkspace(workspace, path)) : undefined;
  const options: LaunchOptions =
    intent.verb === 'start-wave'
      ? { mode: 'headless' }
      : { ...launchOptionsFor(flags), isolate: flags.worktree };
  const done = await perform(workspace, { ...intent, paths }, options).catch((error: unknown) => {
    throw error instanceof CheckoutBusy ? new Refusal(`${error.message} Add --worktree.`) : error;
  });
  if (Array.isArray(done)) return runAll(workspace, done, options, flags);

  const view = loadJob(workspace);
  if (flags.json) printJson({ ...statusJson(view.state), message: done });
  else if (done) say(done);
  else
    show(intent.task ? outcomeLines(view.state, [findTask(view, intent.task).id]) : statusLines(view.state));
  if (intent.verb === 'check-wave')
    return wavesAndProof(view.state).some(({ together }) => together === 'failed') ? 1 : 0;
  return intent.verb === 'check' && intent.task && findTask(view, intent.task).status !== 'verified' ? 1 : 0;
}

export async function plan(goal: string, flags: Flags & RouteFlags & { split?: boolean }): Promise<number> {
  const workspace = await trustedWorkspace(flags);
  const request = { goal, from: process.cwd(), split: flags.split, routing: routingOf(flags) };
  const launch = await newJob(workspace, request, launchOptionsFor(flags)).catch(async (error: unknown) => {
    if (!(error instanceof JobExists)) throw error;
    await confirm(error.message, 'Archive it?', flags);
    return newJob(workspace, { ...request, archive: true }, launchOptionsFor(flags));
  });
  return runAll(workspace, [launch], launchOptionsFor(flags), flags);
}

export async function set(id: string, change: PieceChange, flags: Flags): Promise<number> {
  const workspace = await trustedWorkspace(flags);
  await changeTask(workspace, id, {
    ...change,
    owns: change.owns?.map((path) => (path.startsWith('!') ? path : inWorkspace(workspace, path))),
  });
  const view = loadJob(workspace);
  show([...taskLines(findTask(view, id)), ...view.state.problems.map(problemLine)]);
  return 0;
}

export async function stopAll(flags: Flags): Promise<number> {
  const workspace = findWorkspace(process.cwd());
  const live = isLive(loadJob(workspace).state.run);
  if (live) {
    steerRun(await trustedWorkspace(flags), 'stopping');
    await followRun(workspace, () => undefined);
    say('The run has stopped. "brigade report" says how far it got.');
  }
  const open = tasksOf(loadJob(workspace).state).filter(({ session, status }) => session ?? isBusy(status));
  if (open.length === 0 && !live) say('Nothing is running.');
  for (const { id } of open) {
    await stop(await trustedWorkspace(flags), id);
    say(`Stopped ${taskName(id)}.`);
  }
  return 0;
}

async function runAll(
  workspace: Workspace,
  launches: Launch[],
  options: LaunchOptions,
  flags: Flags,
): Promise<number> {
  const ids = launches.map(({ task }) => task);
  const headless = launches.some(({ mode }) => mode === 'headless');
  const stopping = new AbortController();
  const stopThem = (): void => {
    stopping.abort();
    for (const id of ids) void stop(workspace, id);
  };
  // In a chat, Ctrl+C is Claude Code's own key.
  process.removeAllListeners('SIGINT').on('SIGINT', headless ? stopThem : () => undefined);
  process.removeAllListeners('SIGTERM').on('SIGTERM', stopThem);
  if (headless && !flags.json) for (const { title } of launches) say(`Running headless: ${title}`);
  const display = headless && !flags.json && process.stdout.isTTY ? progressDisplay() : null;
  const ticking = display && setInterval(() => display(loadJob(workspace)), 1000);

  const ends = await Promise.allSettled(
    launches.map((launch) => runWithRetries(workspace, launch, options, stopping.signal)),
  );
  const view = await withJobLock(workspace, (view) => view);
  const { state } = view;
  if (ticking) clearInterval(ticking);
  display?.(view);
  if (flags.json) printJson(statusJson(state));
  else show(ids.includes('plan') ? statusLines(state) : outcomeLines(state, ids));
  const failure = ends.find((end) => end.status === 'rejected');
  if (failure && launches.length === 1) throw failure.reason;
  return ids.every((id) => wentWell(state, id)) ? 0 : 1;
}

function wentWell(state: State, id: string): boolean {
  if (id === 'plan')
    return (
      !state.planner && state.kind !== 'none' && state.problems.every(({ severity }) => severity !== 'error')
    );
  const task = tasksOf(state).find((task) => task.id === id);
  const review = state.reviews.find((review) => review.task === task);
  const together = state.waves.find(({ number }) => number === task?.wave)?.together;
  return (
    task !== undefined &&
    isDone(task.status) &&
    (review ? review.answer?.verdict === 'CLEAN' : together !== 'failed')
  );
}

function outcomeLines(state: State, ids: string[]): string[] {
  const lines = tasksOf(state)
    .filter(({ id }) => ids.includes(id))
    .flatMap((task) => {
      const review = state.reviews.find((review) => review.task === task);
      return review ? reviewLines(review) : [...taskLines(task), ...failureLines(task)];
    });
  return [
    ...lines,
    ...checkNotes(state).map(plain),
    ...state.waiting.filter(({ steps }) => steps[0]?.verb === 'fix-wave').map(({ text }) => plain(text)),
    ...nextLines(state),
  ];
}
