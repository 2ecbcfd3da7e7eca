import * as vscode from 'vscode';
import { HOOKS_CONSENT, hooksInstalled, installHooks } from '../../actions/setup/hooks-plugin';
import { OFFICIAL_EXTENSION, panelLink } from '../../agents/claude/plugin';
import { sentenceFor } from '../../agents/start-sentence';
import { Refusal } from '../../model/refusal';
import type { Task } from '../../model/state';
import { taskName } from '../../model/task-id';
import { agrees } from '../commands/dialogs';
import { setContext } from '../context-keys';
import { setting } from '../settings';

export async function offerHooks(): Promise<string | undefined> {
  const agreed = await agrees('Guard the chats that you open yourself?', HOOKS_CONSENT, 'Install hooks');
  const said = agreed ? await installHooks(setting('claudePath')) : undefined;
  setContext('hooksInstalled', hooksInstalled());
  return said;
}

/** Opens the Claude Code extension's chat with the start sentence filled in. The hooks adopt it once sent. */
export async function openInPanel(task: Task): Promise<string> {
  if (!vscode.extensions.getExtension(OFFICIAL_EXTENSION)) {
    throw new Refusal(
      'brigade.openIn is "panel", and the Claude Code extension is not installed. Install it, or choose "terminal".',
    );
  }
  if (!hooksInstalled()) await offerHooks();
  const link = panelLink(sentenceFor(task.id, task.prompt ?? ''));
  await vscode.commands.executeCommand(
    'vscode.open',
    vscode.Uri.from({ scheme: vscode.env.uriScheme, ...link }),
  );
  const { model } = task.nextAttempt;
  const unguarded = hooksInstalled()
    ? ''
    : ' Without the hooks it is not guarded: press Verify when it reports.';
  return `Pick ${model} in the chat, then send the prompt for ${taskName(task.id)}.${unguarded}`;
}
