import * as vscode from 'vscode';
import { openRetry } from '../../actions/live-sessions/retry-session';
import { taskHistory } from '../../history/job-history';
import { tasksOf, taskWithId } from '../../model/queries';
import { chatOptions } from '../commands/handle-intent';
import { showError } from '../log';
import { Projects } from '../projects';
import { openChat } from './chat-terminals';

/** Opens a new chat for an interrupted one, if the retry policy says so, as it does after a handoff. */
export function retryChats(projects: Projects): vscode.Disposable {
  return projects.onDidChange((project) => {
    const { before, view } = project;
    if (!before || before === view.state || !vscode.workspace.isTrusted) return;
    for (const { id, interruption } of tasksOf(view.state)) {
      // A headless session is retried by the command that runs it.
      const wasChat = interruption && taskHistory(view, id).sessions.at(-1)?.mode === 'chat';
      if (!wasChat || taskWithId(before, id)?.interruption === interruption) continue;
      openRetry(view, id, Date.now(), chatOptions())
        .then((launch) => launch && openChat(project, launch))
        .catch(showError);
    }
  });
}
