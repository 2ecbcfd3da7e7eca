import * as vscode from 'vscode';
import { runWords } from '../model/display/summary';
import { tasksOf } from '../model/queries';
import { messageOf, Refusal } from '../model/refusal';
import { isUnderWay } from '../model/state';
import { taskName } from '../model/display/format';
import { asText } from './plain-text';
import { Projects } from './projects';

export const log = vscode.window.createOutputChannel('Brigade', { log: true });

export function report(error: unknown): void {
  const message = asText(messageOf(error));
  if (error instanceof Refusal) {
    log.info(message);
    void vscode.window.showWarningMessage(message);
    return;
  }
  log.error(error instanceof Error ? error : message);
  void vscode.window
    .showErrorMessage(`Brigade: ${message}`, 'Show log')
    .then((choice) => choice && log.show());
}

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
