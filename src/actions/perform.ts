import type { Workspace } from '../io/workspace';
import { capitalised, listed, taskName } from '../model/display/format';
import type { Intent, Verb } from '../model/intent';
import { Refusal } from '../model/refusal';
import { findTask, loadJob } from './base/job-view';
import { checkWave } from './checks/check-wave';
import { verify } from './checks/verify';
import { commit } from './commit/commit';
import { addDefect, answerTask, approve, dismiss } from './job/answers';
import { startFix, startWaveFix } from './roles/fix';
import { nextWave } from './roles/planner';
import { resume, takeOver } from './roles/resume';
import { startReview } from './roles/reviewer';
import type { Launch, LaunchOptions } from './session/open-session';
import { stop } from './session/stop';
import { accept } from './task/accept';
import { changeTask, usePlan } from './task/change-task';
import { handOff } from './task/handoff';
import { startWave } from './task/start';
import { claimAsMine, restore, revert } from './task/strays';
import { undo } from './task/undo';
import { steerRun } from './unattended/control-run';

/** The verbs that need nothing more from the person. The rest show or ask something, which is the door's job. */
export type PlainVerb = Exclude<
  Verb,
  `show-${string}` | `edit-${string}` | 'new-job' | 'split' | 'run' | 'finish'
>;

/** Sessions for the door to run, or a sentence for the person. */
export type Performed = Launch[] | string | void;

/** The one way from a button or a command to an action. */
export async function perform(
  workspace: Workspace,
  intent: Intent & { verb: PlainVerb },
  options: LaunchOptions,
): Promise<Performed> {
  const id = (): string => {
    if (!intent.task) throw new Refusal('Name a piece.', 'setup');
    return findTask(loadJob(workspace), intent.task).id;
  };
  switch (intent.verb) {
    case 'start':
    case 'retry':
    case 'resume':
    case 'redo':
      return [await resume(workspace, id(), options)];
    case 'take-over':
      return [await takeOver(workspace, id(), options)];
    case 'hand-off':
      return handOff(workspace, id(), options);
    case 'answer':
      return answerTask(workspace, id(), intent.text, options);
    case 'approve':
      return approve(workspace, intent.item);
    case 'dismiss':
    case 'keep':
      return dismiss(workspace, intent.item, intent.verb === 'dismiss');
    case 'add-defect':
      return addDefect(workspace, intent);
    case 'pause':
      return steerRun(workspace, 'paused');
    case 'continue':
      return steerRun(workspace, 'running');
    case 'stop-run':
      return steerRun(workspace, 'stopping');
    case 'start-wave':
      return startWave(workspace, intent.wave, options);
    case 'next-wave': {
      const next = await nextWave(workspace, options);
      return typeof next === 'string' ? next : [next];
    }
    case 'review':
      return [await startReview(workspace, intent.task, options)];
    case 'fix':
      return [await startFix(workspace, intent.task, options)];
    case 'fix-wave':
      return [await startWaveFix(workspace, intent.wave, options)];
    case 'check':
      await verify(workspace, id(), null);
      return;
    case 'check-wave':
      return checkWave(workspace, intent.wave);
    case 'stop':
      return stop(workspace, id());
    case 'accept':
      return accept(workspace, id());
    case 'use-plan':
      return usePlan(workspace, id());
    case 'grant':
      await changeTask(workspace, id(), { grant: intent.paths ?? [] });
      return `${capitalised(taskName(id()))} now owns ${listed(intent.paths ?? [])}.`;
    case 'revert':
      return revert(workspace, id(), intent.paths);
    case 'restore':
      return restore(workspace, id());
    case 'mine':
      return claimAsMine(workspace, id(), intent.paths);
    case 'commit':
      return commit(workspace, id(), intent.text);
    case 'undo':
      return undo(workspace, id());
  }
}
