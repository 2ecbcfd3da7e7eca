import { delimiter } from 'node:path';
import * as vscode from 'vscode';
import { commandFolder } from '../../io/store/install-runtime';
import { setting } from '../settings';

/** Puts `brigade` on the PATH of this editor's terminals, after any that the user has installed. */
export function offerCommandLine(terminals: vscode.EnvironmentVariableCollection): vscode.Disposable {
  const update = (): void => {
    if (setting('commandInTerminals'))
      terminals.append('PATH', `${delimiter}${commandFolder()}`, {
        applyAtShellIntegration: true,
        applyAtProcessCreation: true,
      });
    else terminals.clear();
  };
  terminals.description = 'Adds the brigade command.';
  update();
  return vscode.workspace.onDidChangeConfiguration(
    (change) => change.affectsConfiguration('brigade.commandInTerminals') && update(),
  );
}
