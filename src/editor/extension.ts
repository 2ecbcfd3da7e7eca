import * as vscode from 'vscode';
import { hooksInstalled, refreshHooks } from '../actions/setup/hooks-plugin';
import { registerCommands } from './commands/register-commands';
import { showDefects } from './views/defect-comments';
import { showLenses } from './views/code-lenses';
import { log, logChanges, report } from './log';
import { handleMessage } from './pages/messages';
import { raiseNotices } from './views/notifications';
import { Pages } from './pages/pages';
import { showProblems } from './views/plan-problems';
import { Projects } from './projects';
import { noteSaves } from './user-saves';
import { serveStored } from './commands/show-documents';
import { showStatus } from './views/status-bar';
import { offerCommandLine } from './chats/terminal-path';
import { showTree } from './views/tree';
import { warnOnTyping } from './views/typing-warning';
import { Warnings } from './views/ownership-warnings';

export function activate(context: vscode.ExtensionContext): void {
  if (hooksInstalled()) refreshHooks();
  const projects = new Projects();
  const pages: Pages = new Pages(
    context.extensionUri,
    projects,
    (page, message) => void handleMessage(pages, page, message).catch(report),
  );
  context.subscriptions.push(
    log,
    projects,
    pages,
    new Warnings(projects),
    registerCommands(projects, pages),
    serveStored(projects),
    showProblems(projects),
    showStatus(projects),
    showTree(projects, pages),
    showLenses(projects),
    showDefects(projects, pages),
    logChanges(projects),
    offerCommandLine(context.environmentVariableCollection),
    warnOnTyping(projects),
    noteSaves(projects),
    raiseNotices(projects, pages),
    // A closed chat may leave a worktree to remove, or changes that no hook has seen.
    vscode.window.onDidCloseTerminal(() =>
      projects.all.forEach((project) => project.view.history.sessions.size > 0 && project.auditSoon()),
    ),
  );
}
