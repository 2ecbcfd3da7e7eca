import * as vscode from 'vscode';
import { ownedBy } from '../guards/writes';
import { runWords } from '../model/outcome';
import { allThatNeedsYou, piecesOf, tasksOf } from '../model/queries';
import { isLive } from '../model/run';
import { isBusy, isDone, type Task } from '../model/state';
import { listed, taskName } from '../model/words';
import { asText } from './log';
import type { Project } from './project';
import type { Projects } from './projects';

const owners = (tasks: Task[], path: string | null): Task[] =>
  path ? tasks.filter(({ owns }) => ownedBy(owns)(path)) : [];

/** The job's progress and the owner of the open file, in one item. */
export function showStatus(projects: Projects): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('brigade', vscode.StatusBarAlignment.Left);
  item.name = 'Brigade';
  item.command = 'brigade.openBoard';

  const update = (): void => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const hasJob = (project?: Project): boolean =>
      project !== undefined && (project.view.job.kind !== 'none' || isLive(project.view.state.run));
    const project = [uri && projects.holding(uri), ...projects.all].find(hasJob);
    if (!project) return item.hide();
    const { state } = project.view;
    const pieces = piecesOf(state);
    const owning = owners(pieces, uri ? project.pathOf(uri) : null).map(({ id }) => id);
    const needing = allThatNeedsYou(state).amount;
    const run = state.run && isLive(state.run) ? state.run : null;
    const icon = tasksOf(state).some(({ status }) => isBusy(status)) ? '$(sync~spin)' : '$(layers)';
    const parts = [
      pieces.length > 0
        ? `${pieces.filter(({ status }) => isDone(status)).length}/${pieces.length}`
        : 'Brigade',
      run && (run.status === 'paused' ? 'paused' : 'unattended'),
      needing > 0 && `$(bell) ${needing}`,
      owning.length > 0 && `owner: ${listed(owning)}`,
    ];
    item.text = `${icon} ${parts.filter(Boolean).join(' · ')}`;
    item.accessibilityInformation = {
      label: `Brigade: ${item.text.replace(/\$\(bell\) (\d+)/, '$1 need you').replace(/\$\(.*?\) /, '')}`,
    };
    item.tooltip = `Brigade: ${state.goal}${run ? `\n${runWords(run, Date.now())}` : ''}${owning.length > 0 ? `\nThis file belongs to ${listed(owning.map(taskName))}.` : ''}`;
    item.show();
  };
  return vscode.Disposable.from(
    item,
    projects.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}

/** Tells a person, once for each file and attempt, that they are typing where a piece is at work. */
export function warnOnTyping(projects: Projects): vscode.Disposable {
  const told = new Set<string>();
  return vscode.workspace.onDidChangeTextDocument(({ document }) => {
    const project = projects.holding(document.uri);
    // A document also changes when the worker's own edit is loaded from disk, but then it is not dirty.
    if (!project || !document.isDirty) return;
    const path = project.pathOf(document.uri);
    const atWork = tasksOf(project.view.state).filter(({ session, status }) => session && !isDone(status));
    const [task] = owners(atWork, path);
    const key = `${task?.session?.id} ${path}`;
    if (!task || told.has(key)) return;
    told.add(key);
    const risk = task.worktree ? 'Its work may then conflict with yours.' : 'You may overwrite each other.';
    void vscode.window.showWarningMessage(
      asText(`${path} belongs to ${taskName(task.id)}, which is running. ${risk}`),
    );
  });
}
