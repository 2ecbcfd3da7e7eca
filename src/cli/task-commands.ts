import { changeTask } from '../actions/task/change-task';
import { runAttempt } from '../actions/drivers/retry';
import { exclusive } from '../actions/lock/job-lock';
import type { How, Launch } from '../actions/session/open-session';
import { JobExists, newJob } from '../actions/job/new-job';
import { perform, type PlainVerb } from '../actions/perform';
import { followRun, steerRun } from '../actions/unattended/control-run';
import { CheckoutBusy } from '../actions/task/start';
import { stop } from '../actions/session/stop';
import { look, taskIn } from '../actions/base/job-view';
import { findWorkspace, type Workspace } from '../io/workspace';
import { checkNotes } from '../model/display/check-summary';
import type { Intent } from '../model/intent';
import type { PieceChange } from '../model/job';
import { tasksOf, wavesAndProof } from '../model/queries';
import { Refusal } from '../model/refusal';
import { isLive } from '../model/run';
import { isBusy, isDone, type State } from '../model/state';
import { taskName } from '../model/display/format';
import { atTerminal, confirm, type Flags, trustedWorkspace } from './confirm';
import { statusJson } from './status-json';
import { nextLines } from './next-command';
import { plain, printJson, say, show } from './print';
import { progressDisplay } from './live-progress';
import { inWorkspace } from './read-commands';
import { type RouteFlags, routingOf } from './route';
import { failureLines, problemLine, reviewLines, statusLines, taskLines } from './status-text';

/** With no terminal there is nobody to chat with. */
const howFor = (flags: Flags): How => ({
  mode: flags.headless || flags.json || !atTerminal() ? 'headless' : 'chat',
});

export async function act(
  intent: Intent & { verb: PlainVerb },
  flags: Flags & { worktree?: boolean },
): Promise<number> {
  const workspace = await trustedWorkspace(flags);
  const paths = intent.paths?.length ? intent.paths.map((path) => inWorkspace(workspace, path)) : undefined;
  const how: How =
    intent.verb === 'start-wave' ? { mode: 'headless' } : { ...howFor(flags), isolate: flags.worktree };
  const done = await perform(workspace, { ...intent, paths }, how).catch((error: unknown) => {
    throw error instanceof CheckoutBusy ? new Refusal(`${error.message} Add --worktree.`) : error;
  });
  if (Array.isArray(done)) return runAll(workspace, done, how, flags);

  const view = look(workspace);
  if (flags.json) printJson({ ...statusJson(view.state), message: done });
  else if (done) say(done);
  else show(intent.task ? outcomeLines(view.state, [taskIn(view, intent.task).id]) : statusLines(view.state));
  if (intent.verb === 'check-wave')
    return wavesAndProof(view.state).some(({ together }) => together === 'failed') ? 1 : 0;
  return intent.verb === 'check' && intent.task && taskIn(view, intent.task).status !== 'verified' ? 1 : 0;
}

export async function plan(goal: string, flags: Flags & RouteFlags & { split?: boolean }): Promise<number> {
  const workspace = await trustedWorkspace(flags);
  const request = { goal, from: process.cwd(), split: flags.split, routing: routingOf(flags) };
  const launch = await newJob(workspace, request, howFor(flags)).catch(async (error: unknown) => {
    if (!(error instanceof JobExists)) throw error;
    await confirm(error.message, 'Archive it?', flags);
    return newJob(workspace, { ...request, archive: true }, howFor(flags));
  });
  return runAll(workspace, [launch], howFor(flags), flags);
}

export async function set(id: string, change: PieceChange, flags: Flags): Promise<number> {
  const workspace = await trustedWorkspace(flags);
  await changeTask(workspace, id, {
    ...change,
    owns: change.owns?.map((path) => (path.startsWith('!') ? path : inWorkspace(workspace, path))),
  });
  const view = look(workspace);
  show([...taskLines(taskIn(view, id)), ...view.state.problems.map(problemLine)]);
  return 0;
}

export async function stopAll(flags: Flags): Promise<number> {
  const workspace = findWorkspace(process.cwd());
  const live = isLive(look(workspace).state.run);
  if (live) {
    steerRun(await trustedWorkspace(flags), 'stopping');
    await followRun(workspace, () => undefined);
    say('The run has stopped. "brigade report" says how far it got.');
  }
  const open = tasksOf(look(workspace).state).filter(({ session, status }) => session ?? isBusy(status));
  if (open.length === 0 && !live) say('Nothing is running.');
  for (const { id } of open) {
    await stop(await trustedWorkspace(flags), id);
    say(`Stopped ${taskName(id)}.`);
  }
  return 0;
}

async function runAll(workspace: Workspace, launches: Launch[], how: How, flags: Flags): Promise<number> {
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
  const ticking = display && setInterval(() => display(look(workspace)), 1000);

  const ends = await Promise.allSettled(
    launches.map((launch) => runAttempt(workspace, launch, how, stopping.signal)),
  );
  const view = await exclusive(workspace, (desk) => desk);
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
