import * as vscode from 'vscode';
import { ownedBy } from '../../guards/file-writes';
import { tasksOf } from '../../model/queries';
import { isDone } from '../../model/state';
import { taskName } from '../../model/task-id';
import { asText } from '../plain-text';
import type { Projects } from '../projects';

/** Tells a person, once for each file and attempt, that they are typing where a piece is at work. */
export function warnOnTyping(projects: Projects): vscode.Disposable {
  const told = new Set<string>();
  return vscode.workspace.onDidChangeTextDocument(({ document }) => {
    const project = projects.holding(document.uri);
    // A document also changes when the worker's own edit is loaded from disk, but then it is not dirty.
    if (!project || !document.isDirty) return;
    const path = project.pathOf(document.uri);
    const atWork = tasksOf(project.view.state).filter(({ session, status }) => session && !isDone(status));
    const task = atWork.find(({ owns }) => path && ownedBy(owns)(path));
    const key = `${task?.session?.id} ${path}`;
    if (!task || told.has(key)) return;
    told.add(key);
    const risk = task.worktree ? 'Its work may then conflict with yours.' : 'You may overwrite each other.';
    void vscode.window.showWarningMessage(
      asText(`${path} belongs to ${taskName(task.id)}, which is running. ${risk}`),
    );
  });
}
