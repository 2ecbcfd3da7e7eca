import * as vscode from 'vscode';
import type { Projects } from '../projects';

/** What `brigade lint` says, on the lines of the record's Markdown files. */
export function showProblems(projects: Projects): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection('brigade-plan');
  const update = (): void => {
    diagnostics.clear();
    diagnostics.set(
      projects.all.flatMap((project) =>
        project.view.job.problems.map(
          ({ file, line, message, severity, code }): [vscode.Uri, vscode.Diagnostic[]] => {
            const level =
              severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
            const range = new vscode.Range(line - 1, 0, line - 1, 10_000);
            return [project.uriOf(file), [{ range, message, code, severity: level, source: 'Brigade plan' }]];
          },
        ),
      ),
    );
  };
  return vscode.Disposable.from(diagnostics, projects.onDidChange(update));
}
