// Asks what becomes of a dropped piece's work, and of the pieces that may need it.
import { enforce } from '../actions/base/enforce';
import { findTask } from '../actions/base/job-view';
import { loadCurrentJob } from '../actions/changes/current-job';
import { dependentsToAskAbout, withLatestWork } from '../actions/job/drop';
import type { Workspace } from '../io/workspace';
import { workToDrop, mayNeedWords } from '../model/display/steering';
import type { Intent } from '../model/intent';
import { Refusal } from '../model/refusal';
import { isDone } from '../model/state';
import type { DropChoice } from '../model/steering';
import { atTerminal, type Flags, typedAnswer } from './confirm';

export interface DropFlags {
  work?: DropChoice['work'];
  dependents?: DropChoice['dependents'];
}

export async function askAboutDrop(
  workspace: Workspace,
  intent: Intent,
  flags: Flags & DropFlags,
): Promise<DropChoice> {
  const current = await loadCurrentJob(workspace);
  enforce(current, intent);
  const view = await withLatestWork(workspace, findTask(current, intent.task).id);
  const task = findTask(view, intent.task);
  const built = workToDrop(view.state, task);
  const usual: DropChoice['work'] = isDone(task.status) ? 'keep' : 'undo';
  const work =
    flags.work ??
    (built
      ? await choose(`${built} Keep it, or undo it?`, '--work', ['keep', 'undo'], usual, flags)
      : 'undo');
  const needing = dependentsToAskAbout(view, task, work);
  if (flags.dependents || needing.length === 0) return { work, dependents: flags.dependents ?? 'keep' };
  const question = `${mayNeedWords(needing)} Have the planner revise them, drop them too, or keep them as they are?`;
  return {
    work,
    dependents: await choose(question, '--dependents', ['replan', 'drop', 'keep'], 'replan', flags),
  };
}

/** `--yes` and an empty answer take the usual choice. */
async function choose<const T extends string>(
  question: string,
  flag: string,
  choices: readonly T[],
  usual: NoInfer<T>,
  flags: Flags,
): Promise<T> {
  if (flags.yes) return usual;
  if (!atTerminal())
    throw new Refusal(`${question} Add ${flag} ${choices.join('|')}, or --yes for "${usual}".`, 'setup');
  const typed = (await typedAnswer(`${question}\n${choices.join(', ')} [${usual}] `)).toLowerCase();
  const chosen = typed ? choices.find((choice) => choice.startsWith(typed)) : usual;
  if (chosen) return chosen;
  throw new Refusal('Nothing was done.', 'setup');
}
