import { type JobView, loadJob } from '../actions/base/job-view';
import { knownPaths } from '../actions/base/known-paths';
import { loadCurrentJob } from '../actions/changes/current-job';
import { jobName, jobsOf } from '../actions/job-folders/list-jobs';
import { newJob } from '../actions/job/new-job';
import { runWithRetries } from '../actions/live-sessions/retry-session';
import { withJobLock } from '../actions/lock/job-lock';
import { perform, type PlainVerb } from '../actions/perform';
import type { Launch, LaunchOptions } from '../actions/session/open-session';
import { endSessions } from '../actions/session/stop';
import { followRun, steerRun } from '../actions/unattended/control-run';
import { type Workspace } from '../io/workspace';
import { checkNotes } from '../model/display/check-summary';
import type { Intent, Verb } from '../model/intent';
import { isAnyBusy, tasksOf, taskWithId, wavesAndProof } from '../model/queries';
import { isLive } from '../model/run';
import { isBusy, isDone, type State } from '../model/state';
import { isRunOfChecks, PLANNER, type TaskId, taskName } from '../model/task-id';
import { pathsInArgument } from '../plan/typed-paths';
import { rule } from '../rules/rulebook';
import { atTerminal, type Flags, trusted, withConsent } from './confirm';
import { type DropFlags, askAboutDrop } from './drop';
import { otherJobs, withJobFlag } from './job-hints';
import { progressDisplay } from './live-progress';
import { nextLines } from './next-command';
import { pickJob, workspaceHere } from './pick-job';
import { plain, printJson, say, show } from './print';
import { inWorkspace } from './read-commands';
import { type RouteFlags, routingOf } from './route';
import { statusJson } from './status-json';
import { failureLines, problemLine, reviewLines, statusLines, taskLines } from './status-text';

/** Runs sessions as chats only at a terminal, and without --headless or --json. */
const launchOptionsFor = (flags: Flags): LaunchOptions => ({
  mode: flags.headless || flags.json || !atTerminal() ? 'headless' : 'chat',
});

export async function act(
  typed: Intent & { verb: PlainVerb },
  flags: Flags & DropFlags & { worktree?: boolean; discardMine?: boolean },
): Promise<number> {
  const fits = ({ state }: JobView): boolean => {
    // Most jobs have a piece 02, and one that would refuse may be the one that is meant.
    if (typed.task)
      return (
        taskWithId(state, typed.task) !== undefined || isRunOfChecks(typed.task) || typed.verb === 'review'
      );
    const ruling = rule(state, typed);
    return ruling.kind === 'allowed' || ruling.offer !== undefined;
  };
  const workspace = await trusted(pickJob(flags, { fits }), flags);
  const intent = {
    ...typed,
    ...pathsFromWorkspace(workspace, typed),
    isolate: flags.worktree,
    discardMine: flags.discardMine,
    drop: typed.verb === 'drop' ? await askAboutDrop(workspace, typed, flags) : undefined,
  };
  const options: LaunchOptions =
    intent.verb === 'start-wave' ? { mode: 'headless' } : launchOptionsFor(flags);
  const done = await withConsent(flags, (agreed) => perform(workspace, { ...intent, ...agreed }, options));
  if (done.kind === 'sessions' && done.message && !flags.json) say(done.message);
  if (done.kind === 'sessions') return runAll(workspace, done.launches, options, flags);

  const view = await loadCurrentJob(workspace);
  const { state } = view;
  const message = STEERING[intent.verb] ?? done.message;
  const task = taskWithId(state, intent.task);
  if (flags.json) printJson({ ...statusJson(view), message });
  else if (message) say(otherJobs().length > 0 ? `${jobName(view)}: ${message}` : message);
  else if (task && intent.verb === 'set') show([...taskLines(task), ...state.problems.map(problemLine)]);
  else show(task ? outcomeLines(state, [task.id]) : statusLines(state));
  if (intent.verb === 'check-wave')
    return wavesAndProof(state).some(({ together }) => together === 'failed') ? 1 : 0;
  return intent.verb === 'check' && task?.status !== 'verified' ? 1 : 0;
}

const STEERING: Partial<Record<Verb, string>> = {
  pause: 'The run is paused. Running pieces finish, and nothing new starts.',
  continue: 'The run goes on.',
};

/** Makes an intent's paths, which were typed in the current folder, relative to the workspace. */
function pathsFromWorkspace(
  workspace: Workspace,
  { verb, paths, change }: Intent,
): Pick<Intent, 'paths' | 'change'> {
  const fromRoot = (path: string): string => inWorkspace(workspace, path);
  const toOwn = (typed: string[]): string[] => {
    const isKnown = knownPaths(loadJob(workspace), process.cwd());
    return typed
      .flatMap((argument) => pathsInArgument(argument, isKnown))
      .map((path) => (path.startsWith('!') ? path : fromRoot(path)));
  };
  const named = paths?.length ? (verb === 'grant' ? toOwn(paths) : paths.map(fromRoot)) : undefined;
  return { paths: named, change: change && { ...change, owns: change.owns && toOwn(change.owns) } };
}

export async function plan(goal: string, flags: Flags & RouteFlags & { split?: boolean }): Promise<number> {
  const workspace = await trusted(workspaceHere(), flags);
  const request = { goal, from: process.cwd(), split: flags.split, routing: routingOf(flags) };
  const options = launchOptionsFor(flags);
  const launch = await withConsent(flags, ({ archive }) =>
    newJob(workspace, { ...request, archive }, options),
  );
  return runAll(workspace, [launch], options, flags);
}

export async function stopAll(flags: Flags): Promise<number> {
  const isAtWork = ({ state }: JobView): boolean =>
    isLive(state.run) || isAnyBusy(state) || tasksOf(state).some(({ session }) => session);
  const isIdle = flags.job === undefined && !jobsOf(workspaceHere()).some(isAtWork);
  const workspace = isIdle ? workspaceHere() : pickJob(flags, { fits: isAtWork });
  const live = isLive(loadJob(workspace).state.run);
  if (live) {
    steerRun(await trusted(workspace, flags), 'stopping');
    await followRun(workspace, () => undefined);
    say(withJobFlag('The run has stopped. "brigade report" says how far it got.'));
  }
  const { state } = loadJob(workspace);
  const open = tasksOf(state).filter(({ session, status }) => session ?? isBusy(status));
  const running = [...open.map(({ id }) => id), ...state.activeChecks];
  if (running.length === 0 && !live) say('Nothing is running.');
  for (const id of running) {
    await endSessions(await trusted(workspace, flags), id);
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
    for (const id of ids) void endSessions(workspace, id);
  };
  // In a chat, Ctrl+C is Claude Code's own key.
  process.removeAllListeners('SIGINT').on('SIGINT', headless ? stopThem : () => undefined);
  process.removeAllListeners('SIGTERM').on('SIGTERM', stopThem);
  if (headless && !flags.json) for (const { title } of launches) say(`Running headless: ${title}`);
  const display = headless && !flags.json && process.stdout.isTTY ? progressDisplay() : null;
  const ticking = display && setInterval(() => display(loadJob(workspace)), 1000);

  const ends = await Promise.allSettled(
    launches.map((launch) => runWithRetries(workspace, launch, { ...options, stop: stopping.signal })),
  );
  const view = await withJobLock(workspace, loadCurrentJob);
  const { state } = view;
  if (ticking) clearInterval(ticking);
  display?.(view);
  if (flags.json) printJson(statusJson(view));
  else show(ids.includes(PLANNER) ? statusLines(state) : outcomeLines(state, ids));
  const failure = ends.find((end) => end.status === 'rejected');
  if (failure && launches.length === 1) throw failure.reason;
  return ids.every((id) => wentWell(state, id)) ? 0 : 1;
}

function wentWell(state: State, id: TaskId): boolean {
  if (id === PLANNER)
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

function outcomeLines(state: State, ids: TaskId[]): string[] {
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
