import * as vscode from 'vscode';
import { runWords } from '../model/outcome';
import { tasksOf } from '../model/queries';
import { messageOf, Refusal } from '../model/refusal';
import { isUnderWay } from '../model/state';
import { taskName } from '../model/words';
import { Projects } from './projects';

export const log = vscode.window.createOutputChannel('Brigade', { log: true });

/** A notification turns `[text](command:…)` into a link that runs a command, and file names are anybody's text. */
export function asText(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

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

/** A picker turns `$(name)` into an icon. */
export const asLabel = (text: string): string => text.replaceAll('$(', '\\$(');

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
