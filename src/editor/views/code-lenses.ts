import * as vscode from 'vscode';
import { STATUS_STYLES } from '../../model/display/status-style';
import { JOB_DIR, PLAN } from '../../model/job';
import { tasksOf } from '../../model/queries';
import { commandFor } from '../commands/register-commands';
import { Projects } from '../projects';
import { setting } from '../settings';

/** A piece's status and next steps, above its row in the plan and at the top of its prompt. */
export function showLenses(projects: Projects): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const provideCodeLenses = (document: vscode.TextDocument): vscode.CodeLens[] => {
    const project = projects.holding(document.uri);
    // Unsaved edits may have moved the rows, so a dirty document gets no lenses.
    if (!project || setting('codeLens') === false || document.isDirty) return [];
    const { job, state } = project.view;
    const path = project.pathOf(document.uri);
    const rows = new Map(job.pieces.map(({ id, line }) => [id, line - 1]));
    return tasksOf(state).flatMap((task) => {
      const line = path === PLAN ? rows.get(task.id) : path === task.prompt ? 0 : undefined;
      if (line === undefined) return [];
      const { icon, words } = STATUS_STYLES[task.status];
      const status = {
        command: 'brigade.reveal',
        title: `$(${icon}) ${words}`,
        tooltip: task.note,
        arguments: [{ project, goTo: { task: task.id, tab: 'waves' } }],
      };
      const steps = task.steps
        .filter(({ secondary }) => !secondary)
        .slice(0, 2)
        .map((step) => commandFor(project, step.label, step));
      return [status, ...steps].map(
        (command) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command),
      );
    });
  };
  return vscode.Disposable.from(
    changed,
    projects.onDidChange(() => changed.fire()),
    vscode.languages.registerCodeLensProvider(
      { scheme: 'file', pattern: `**/${JOB_DIR}/**/*.md` },
      { provideCodeLenses, onDidChangeCodeLenses: changed.event },
    ),
  );
}
