import type * as vscode from 'vscode';
import { runWords } from '../../model/display/summary';
import { tasksOf } from '../../model/queries';
import { isUnderWay } from '../../model/state';
import { taskName } from '../../model/task-id';
import { log } from '../log';
import { Projects } from '../projects';
/** Writes each change of a task's or the run's status to the log. */
export function logChanges(projects: Projects): vscode.Disposable {
  return projects.onDidChange(({ before, view: { state } }) => {
    if (!before) return;
    const known = new Map(tasksOf(before).map(({ id, status }) => [id, status]));
    for (const { id, status, note } of tasksOf(state)) {
      if (known.get(id) !== status && isUnderWay(status)) log.info(`${taskName(id)}: ${status}. ${note}`);
    }
    if (state.run && state.run.status !== before.run?.status)
      log.info(`${runWords(state.run, Date.now())}. ${state.run.reason}`);
  });
}
