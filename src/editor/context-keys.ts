// The keys that package.json's `when` clauses read.
import * as vscode from 'vscode';
import { publisher } from '../../package.json';

const contexts = new Map<string, boolean>();

/** Walkthrough steps to complete by command. The editor misses a context set before the walkthrough loads. */
const WALKTHROUGH_STEPS: Record<string, string | undefined> = {
  hasJob: 'plan',
  'can.showChanges': 'build',
  'can.showVerdict': 'verdict',
};

export function setContext(name: string, value: boolean): void {
  if ((contexts.get(name) ?? false) === value) return;
  contexts.set(name, value);
  void vscode.commands.executeCommand('setContext', `brigade.${name}`, value);
  const step = value && WALKTHROUGH_STEPS[name];
  // Before the walkthrough is loaded, the command notes the step and then fails.
  if (step)
    vscode.commands
      .executeCommand('welcome.markStepComplete', `${publisher}.brigade#start#${step}`)
      .then(undefined, () => undefined);
}
