import { basename, isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { diffOf, readStored } from '../../actions/task/task-diff';
import { taskHistory } from '../../history/job-history';
import { exists, readText } from '../../io/files';
import { realTarget } from '../../io/paths';
import { isInside } from '../../io/process/platform';
import { sharedArchive } from '../../io/workspace';
import { taskSubject } from '../../model/display/format';
import type { CheckRun } from '../../model/events';
import { isBlockingFailure } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import type { Task } from '../../model/state';
import { taskName } from '../../model/task-id';
import type { Project } from '../project';
import type { Projects } from '../projects';

const SCHEME = 'brigade';

/** Read-only documents: a file as a snapshot holds it, or a check's log. */
export function serveStored(projects: Projects): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent(uri) {
      const { folder, tree, path, log } = Object.fromEntries(new URLSearchParams(uri.query));
      const view = projects.withKey(folder)?.view;
      if (!view?.repo || !vscode.workspace.isTrusted) return '';
      if (log)
        return (isInside(view.repo.state, realTarget(log)) && readText(log)) || 'This log is no longer kept.';
      return tree && path && /^[0-9a-f]+$/.test(tree) ? readStored(view, tree, path) : '';
    },
  });
}

function storedUri(project: Project, name: string, fields: Record<string, string>): vscode.Uri {
  const query = new URLSearchParams({ folder: project.folder.uri.toString(), ...fields }).toString();
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query });
}

const inTree = (project: Project, tree: string, path: string): vscode.Uri =>
  storedUri(project, path, { tree, path });

/** Opens a file at a line. The path may come from a reviewer, so it must be inside the workspace. */
export async function showFile(project: Project, path: string, line = 1): Promise<void> {
  const { root, repo } = project.view;
  // The record of a job that had a folder of its own is kept beside the journals.
  const isArchived = repo !== null && isAbsolute(path) && isInside(sharedArchive(repo), realTarget(path));
  const uri = isArchived ? vscode.Uri.file(path) : project.uriOf(path);
  if (!exists(uri.fsPath) || !(isArchived || isInside(root, realTarget(uri.fsPath)))) {
    throw new Refusal(`There is no file ${path} in this workspace.`);
  }
  const place = new vscode.Position(Math.max(0, line - 1), 0);
  await vscode.commands.executeCommand('vscode.open', uri, { selection: new vscode.Range(place, place) });
}

export async function showOutput(project: Project, name: string, runs: CheckRun[]): Promise<void> {
  const run = runs.find(isBlockingFailure) ?? runs.at(-1);
  if (!run) throw new Refusal('No check has run yet.');
  await vscode.window.showTextDocument(storedUri(project, `${name} output.log`, { log: run.log }));
}

export async function showStray(project: Project, task: Task, path: string): Promise<void> {
  const base = taskHistory(project.view, task.id).pin?.base.tree;
  if (!base) throw new Refusal(`${taskSubject(task.id)} has no strays.`);
  const kept = task.strays.find((stray) => stray.path === path)?.kept;
  const file = project.uriOf(path, task.worktree);
  const now = exists(file.fsPath) ? file : storedUri(project, path, {});
  await vscode.commands.executeCommand(
    'vscode.diff',
    kept ? project.uriOf(`${kept}/${path}`) : inTree(project, base, path),
    now,
    `${basename(path)} (stray of ${taskName(task.id)})`,
  );
}

export async function showChanges(project: Project, task: Task): Promise<void> {
  const { before, after, entries } = await diffOf(project.view, task.id);
  if (entries.length === 0) throw new Refusal('Nothing has changed yet.');
  const files = entries.map(({ path, kind }) => [
    project.uriOf(path),
    kind === 'added' ? undefined : inTree(project, before, path),
    kind === 'deleted' ? undefined : inTree(project, after, path),
  ]);
  const title = task.role === 'reviewer' ? "The job's changes" : `Changes of ${taskName(task.id)}`;
  await vscode.commands.executeCommand('vscode.changes', title, files);
}
