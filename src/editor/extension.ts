import * as vscode from 'vscode';
import { hooksInstalled, refreshHooks } from '../actions/hooks-plugin';
import { registerCommands } from './commands';
import { showDefects } from './defects';
import { showLenses } from './lenses';
import { log, logChanges, report } from './log';
import { handleMessage } from './messages';
import { raiseNotices } from './notices';
import { Pages } from './pages';
import { showProblems } from './problems';
import { Projects } from './projects';
import { noteSaves } from './saves';
import { serveStored } from './show';
import { showStatus } from './status-bar';
import { offerCommandLine } from './terminal-path';
import { showTree } from './tree';
import { warnOnTyping } from './typing';
import { Warnings } from './warnings';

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
