import * as vscode from 'vscode';
import { noteSaved } from '../actions/base/write-record';
import { watchedTasks } from '../actions/changes/audit-changes';
import { filesAt } from '../io/files';
import type { Projects } from './projects';

/** Journals the files that the person saves, creates, renames or deletes, so that no worker is blamed. */
export function noteSaves(projects: Projects): vscode.Disposable {
  const edited = new Set<vscode.TextDocument>();
  let leaving: vscode.Uri[] = [];
  const filesIn = (uris: readonly vscode.Uri[]): vscode.Uri[] =>
    uris.filter(matters).flatMap((uri) => filesAt(uri.fsPath).map((file) => vscode.Uri.file(file)));

  function matters(uri: vscode.Uri): boolean {
    const project = projects.holding(uri);
    return vscode.workspace.isTrusted && project !== undefined && watchedTasks(project.view).length > 0;
  }

  function note(uris: vscode.Uri[]): void {
    for (const project of projects.all) {
      const paths = uris.flatMap((uri) => project.pathOf(uri) ?? []);
      if (paths.length === 0) continue;
      noteSaved(project.view, paths, true);
      project.auditSoon();
    }
  }

  const { workspace } = vscode;
  return vscode.Disposable.from(
    // Saving a file that one has not edited must not turn a worker's change into one's own.
    workspace.onWillSaveTextDocument(({ document }) => document.isDirty && edited.add(document)),
    workspace.onDidSaveTextDocument((document) => edited.delete(document) && note(filesIn([document.uri]))),
    workspace.onDidCreateFiles(({ files }) => note(filesIn(files))),
    workspace.onWillDeleteFiles(({ files }) => (leaving = filesIn(files))),
    workspace.onDidDeleteFiles(() => note(leaving)),
    workspace.onWillRenameFiles(({ files }) => (leaving = filesIn(files.map(({ oldUri }) => oldUri)))),
    workspace.onDidRenameFiles(({ files }) =>
      note([...leaving, ...filesIn(files.map(({ newUri }) => newUri))]),
    ),
  );
}
