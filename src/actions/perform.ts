import type { Intent, Verb } from '../model/intent';
import { Refusal } from '../model/refusal';
import { capitalised, listed, taskName } from '../model/display/format';
import type { Workspace } from '../io/workspace';
import { accept } from './task/accept';
import { changeTask, usePlan } from './task/change-task';
import { commit } from './commit/commit';
import { addDefect, answerTask, approve, dismiss } from './job/answers';
import { startFix, startWaveFix } from './roles/fix';
import { handOff } from './task/handoff';
import type { How, Launch } from './session/open-session';
import { nextWave } from './roles/planner';
import { resume, takeOver } from './roles/resume';
import { startReview } from './roles/reviewer';
import { steerRun } from './unattended/control-run';
import { settle } from './checks/verify';
import { startWave } from './task/start';
import { stop } from './session/stop';
import { claimAsMine, restore, revert } from './task/strays';
import { undo } from './task/undo';
import { look, taskIn } from './base/job-view';
import { checkWave } from './checks/check-wave';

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
  how: How,
): Promise<Performed> {
  const id = (): string => {
    if (!intent.task) throw new Refusal('Name a piece.', 'setup');
    return taskIn(look(workspace), intent.task).id;
  };
  switch (intent.verb) {
    case 'start':
    case 'retry':
    case 'resume':
    case 'redo':
      return [await resume(workspace, id(), how)];
    case 'take-over':
      return [await takeOver(workspace, id(), how)];
    case 'hand-off':
      return handOff(workspace, id(), how);
    case 'answer':
      return answerTask(workspace, id(), intent.text, how);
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
      return startWave(workspace, intent.wave, how);
    case 'next-wave': {
      const next = await nextWave(workspace, how);
      return typeof next === 'string' ? next : [next];
    }
    case 'review':
      return [await startReview(workspace, intent.task, how)];
    case 'fix':
      return [await startFix(workspace, intent.task, how)];
    case 'fix-wave':
      return [await startWaveFix(workspace, intent.wave, how)];
    case 'check':
      await settle(workspace, id(), null);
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
