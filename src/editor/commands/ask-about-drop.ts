import * as vscode from 'vscode';
import { findTask } from '../../actions/base/job-view';
import { dependentsToAskAbout, withLatestWork } from '../../actions/job/drop';
import type { Workspace } from '../../io/workspace';
import { workToDrop, mayNeedWords } from '../../model/display/steering';
import type { DropChoice } from '../../model/steering';
import { type TaskId, taskName } from '../../model/task-id';

/** Asks what becomes of a dropped piece's work, and of the pieces that may need it. Undefined if cancelled. */
export async function askAboutDrop(workspace: Workspace, id: TaskId): Promise<DropChoice | undefined> {
  const view = await withLatestWork(workspace, id);
  const task = findTask(view, id);
  const question = `Drop ${taskName(task.id)}?`;
  const built = workToDrop(view.state, task);
  const works = { 'Take its work out': 'undo', 'Keep its work': 'keep' } as const;
  const work = built
    ? await choose(question, `${built} Brigade keeps a copy of what it takes out.`, works)
    : 'undo';
  if (!work) return undefined;
  const needing = dependentsToAskAbout(view, task, work);
  const others = {
    'Have the planner revise them': 'replan',
    'Drop them too': 'drop',
    'Leave them': 'keep',
  } as const;
  const dependents =
    needing.length > 0
      ? await choose(question, mayNeedWords(needing), others)
      : built
        ? 'keep'
        : await choose(question, 'Its row leaves the plan, and the goal says so.', { Drop: 'keep' } as const);
  return dependents && { work, dependents };
}

async function choose<T>(
  question: string,
  detail: string,
  choices: Record<string, T>,
): Promise<T | undefined> {
  return choices[
    (await vscode.window.showWarningMessage(question, { modal: true, detail }, ...Object.keys(choices))) ?? ''
  ];
}
