// The keys that package.json's `when` clauses read.
import * as vscode from 'vscode';

const contexts = new Map<string, boolean>();

export function setContext(name: string, value: boolean): void {
  if ((contexts.get(name) ?? false) !== value)
    void vscode.commands.executeCommand('setContext', `brigade.${name}`, value);
  contexts.set(name, value);
}
