import * as vscode from 'vscode';
import { ownedBy } from '../../guards/file-writes';
import { count, listed } from '../../model/display/format';
import { runWords } from '../../model/display/summary';
import { allThatNeedsYou, doneAmong, piecesOf, tasksOf } from '../../model/queries';
import { isLive } from '../../model/run';
import { isBusy } from '../../model/state';
import { taskName } from '../../model/task-id';
import type { Project } from '../project';
import type { Projects } from '../projects';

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
    const path = uri && project.pathOf(uri);
    const owning = pieces.filter(({ owns }) => path && ownedBy(owns)(path)).map(({ id }) => id);
    const jobs = projects.jobsBeside(project);
    const needing = jobs.reduce((sum, { view }) => sum + allThatNeedsYou(view.state).amount, 0);
    const run = state.run && isLive(state.run) ? state.run : null;
    const icon = tasksOf(state).some(({ status }) => isBusy(status)) ? '$(sync~spin)' : '$(layers)';
    const text = (needs: string): string =>
      [
        pieces.length > 0 ? `${doneAmong(pieces)}/${pieces.length}` : 'Brigade',
        jobs.length > 1 && count(jobs.length, 'job'),
        run && (run.status === 'paused' ? 'paused' : 'unattended'),
        needing > 0 && needs,
        owning.length > 0 && `owner: ${listed(owning)}`,
      ]
        .filter(Boolean)
        .join(' · ');
    item.text = `${icon} ${text(`$(bell) ${needing}`)}`;
    item.accessibilityInformation = { label: `Brigade: ${text(`${needing} need you`)}` };
    item.tooltip = `Brigade: ${state.goal}${run ? `\n${runWords(run, Date.now())}` : ''}${owning.length > 0 ? `\nThis file belongs to ${listed(owning.map(taskName))}.` : ''}`;
    item.show();
  };
  return vscode.Disposable.from(
    item,
    projects.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}
