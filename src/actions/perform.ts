// Dispatches an intent to its action, for buttons, commands, adopted chats and a run's supervisor.
import type { Workspace } from '../io/workspace';
import { listed, taskSubject } from '../model/display/format';
import type { Intent, JobVerb, Verb } from '../model/intent';
import { type TaskId, taskName } from '../model/task-id';
import { enforce } from './base/enforce';
import { loadCurrentJob } from './changes/current-job';
import { checkWave } from './checks/check-wave';
import { verify } from './checks/verify';
import { commit } from './commit/commit';
import { addDefect, answerTask, approve, dismiss, liftHold } from './job/answers';
import { drop } from './job/drop';
import { tell, changeGoal, redo, type Steers } from './job/steer';
import { startFix, startWaveFix } from './roles/fix';
import { nextWave } from './roles/planner';
import { resume, takeOver } from './roles/resume';
import { startReview } from './roles/reviewer';
import { type Launch, type LaunchOptions, locateAgent } from './session/open-session';
import { stop, unpark } from './session/stop';
import { accept } from './task/accept';
import { changeTask, usePlan } from './task/change-task';
import { handOff } from './task/handoff';
import { startWave } from './task/start';
import { claimAsMine, restore, revert } from './task/strays';
import { undo } from './task/undo';
import { steerRun } from './unattended/control-run';

/** The verbs that need no more input. The others show or ask something, which the front end does. */
export type PlainVerb = Exclude<
  Verb,
  `show-${string}` | `edit-${string}` | 'new-job' | 'split' | 'run' | 'finish' | JobVerb
>;

export type Performed =
  /** Sessions that are in the journal, for the caller to run. */
  | { kind: 'sessions'; launches: Launch[]; message?: string }
  /** `message` says what the job's state does not show. */
  | { kind: 'done'; message?: string };

export const DONE: Performed = { kind: 'done' };
const done = (message: string | void): Performed => ({ kind: 'done', message: message ?? undefined });
export const sessions = (...launches: Launch[]): Performed => ({ kind: 'sessions', launches });

/** The verbs that open a session. The agent is located first, so that a missing one changes nothing. */
const OPENS_SESSION: Verb[] = [
  'start',
  'retry',
  'resume',
  'redo',
  'start-wave',
  'review',
  'fix',
  'fix-wave',
  'take-over',
];

export async function perform(
  workspace: Workspace,
  intent: Intent & { verb: PlainVerb },
  options: LaunchOptions,
): Promise<Performed> {
  enforce(await loadCurrentJob(workspace), intent);
  if (OPENS_SESSION.includes(intent.verb)) locateAgent(options);
  // The rulebook has refused any intent that lacks the task or the wave that its verb needs.
  const { task, wave, paths, text } = intent as Intent & { task: TaskId; wave: number };
  switch (intent.verb) {
    case 'start':
    case 'retry':
    case 'resume':
    case 'redo':
      return sessions(await resume(workspace, { ...intent, task }, options));
    case 'start-wave':
      return sessions(...(await startWave(workspace, intent, options)));
    case 'review':
      return sessions(await startReview(workspace, task, options));
    case 'fix':
      return sessions(await startFix(workspace, intent, options));
    case 'fix-wave':
      return sessions(await startWaveFix(workspace, intent, options));
    case 'take-over':
      return sessions(await takeOver(workspace, task, options));
    case 'hand-off':
      return sessions(...(await handOff(workspace, task, options)));
    case 'next-wave': {
      const next = await nextWave(workspace, options);
      return next.kind === 'planner' ? sessions(next.launch) : done(next.message);
    }
    case 'answer': {
      const launch = await answerTask(workspace, task, text ?? '', options);
      return launch ? sessions(launch) : done(`The run has your answer to ${taskName(task)}.`);
    }
    case 'tell':
      return done(await tell(workspace, { ...intent, task }));
    case 'change':
      return carryOn(workspace, await changeGoal(workspace, intent), options);
    case 'reopen':
      return carryOn(workspace, await redo(workspace, { ...intent, task }), options);
    case 'drop':
      return carryOn(workspace, await drop(workspace, { ...intent, task }), options);
    case 'approve':
      return done(await approve(workspace, intent));
    case 'lift-hold':
      return done(await liftHold(workspace, intent));
    case 'dismiss':
    case 'keep':
      return done(dismiss(workspace, intent.item, intent.verb === 'dismiss'));
    case 'add-defect':
      return done(addDefect(workspace, intent));
    case 'pause':
      return done(steerRun(workspace, 'paused'));
    case 'continue':
      return done(steerRun(workspace, 'running'));
    case 'stop-run':
      return done(steerRun(workspace, 'stopping'));
    case 'check':
      await verify(workspace, task, null, options.stop);
      return DONE;
    case 'check-wave':
      return done(await checkWave(workspace, wave, { reuse: intent.byRun, stop: options.stop }));
    case 'stop':
      return done(await stop(workspace, { ...intent, task }));
    case 'unpark':
      return done(await unpark(workspace, { ...intent, task }));
    case 'accept':
      return done(await accept(workspace, task));
    case 'use-plan':
      return done(await usePlan(workspace, task));
    case 'set':
      return done(await changeTask(workspace, task, intent.change ?? {}, intent.move));
    case 'grant':
      await changeTask(workspace, task, { grant: paths ?? [] }, intent.move);
      return done(`${taskSubject(task)} now owns ${listed(paths ?? [])}.`);
    case 'revert':
      return done(await revert(workspace, { ...intent, task }));
    case 'restore':
      return done(await restore(workspace, task, paths));
    case 'mine':
      return done(await claimAsMine(workspace, task, paths));
    case 'commit':
      return done(await commit(workspace, { ...intent, task }));
    case 'undo':
      return done(await undo(workspace, { ...intent, task }));
  }
}

async function carryOn(
  workspace: Workspace,
  { message, next }: Steers,
  options: LaunchOptions,
): Promise<Performed> {
  return { ...(next ? await perform(workspace, next, options) : DONE), message };
}
