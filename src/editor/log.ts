import * as vscode from 'vscode';
import { messageOf, Refusal } from '../model/refusal';
import { asText } from './plain-text';

export const log = vscode.window.createOutputChannel('Brigade', { log: true });

export function showError(error: unknown): void {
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
