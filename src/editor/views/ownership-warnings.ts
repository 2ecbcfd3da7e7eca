import { diffLines } from 'diff';
import * as vscode from 'vscode';
import { readStored } from '../../actions/task/task-diff';
import { taskHistory } from '../../history/job-history';
import { readText } from '../../io/files';
import { belongsTo, capitalised } from '../../model/display/format';
import { grantSteps, straySteps } from '../../model/display/shared-steps';
import type { Step } from '../../model/intent';
import { tasksOf } from '../../model/queries';
import type { Task } from '../../model/state';
import { taskName } from '../../model/task-id';
import { commandFor } from '../commands/register-commands';
import type { Project } from '../project';
import type { Projects } from '../projects';

interface Warning {
  project: Project;
  task: Task;
  path: string;
  uri: vscode.Uri;
  message: string;
  refused: boolean;
  steps: () => Step[];
}

const SOURCE = 'Brigade';

/** Past this many files, warnings go on the first line, since finding changed lines costs a git call each. */
const MOST_DIFFED = 50;

/** Ownership warnings in the editor: on the changed lines, as Explorer badges and as quick fixes. */
export class Warnings implements vscode.Disposable, vscode.FileDecorationProvider, vscode.CodeActionProvider {
  private byFile = new Map<string, Warning[]>();
  private round = 0;
  private readonly stored = new Map<string, Promise<string>>();
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('brigade-ownership');
  private readonly decorated = new vscode.EventEmitter<vscode.Uri[]>();
  private readonly subscriptions: vscode.Disposable[];

  readonly onDidChangeFileDecorations = this.decorated.event;

  constructor(projects: Projects) {
    this.subscriptions = [
      this.diagnostics,
      this.decorated,
      projects.onDidChange(() => void this.update(projects.all.flatMap(warningsOf))),
      vscode.window.registerFileDecorationProvider(this),
      vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, this, {
        providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
      }),
    ];
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    const [warning] = this.byFile.get(uri.toString()) ?? [];
    const color = new vscode.ThemeColor('list.warningForeground');
    return warning && { badge: '⚑', tooltip: warning.message, color, propagate: true };
  }

  provideCodeActions(
    document: vscode.TextDocument,
    _: vscode.Range,
    context: vscode.CodeActionContext,
  ): vscode.CodeAction[] {
    if (!context.diagnostics.some(({ source }) => source === SOURCE)) return [];
    return (this.byFile.get(document.uri.toString()) ?? []).flatMap(({ project, steps }) =>
      steps().map((step) => ({
        title: step.label,
        kind: vscode.CodeActionKind.QuickFix,
        command: commandFor(project, step.label, step),
      })),
    );
  }

  private async update(warnings: Warning[]): Promise<void> {
    const round = ++this.round;
    const touched = [...[...this.byFile.values()].flat(), ...warnings].map(({ uri }) => uri);
    if (touched.length === 0) return;
    const entries = await Promise.all(
      warnings.map(async (warning, index): Promise<[vscode.Uri, vscode.Diagnostic[]]> => {
        const ranges = warning.refused || index >= MOST_DIFFED ? [] : await this.changedLines(warning);
        const diagnostics = (ranges.length > 0 ? ranges : [lines(0, 1)]).map((range) => ({
          ...new vscode.Diagnostic(range, warning.message, vscode.DiagnosticSeverity.Warning),
          source: SOURCE,
        }));
        return [warning.uri, diagnostics];
      }),
    );
    if (round !== this.round) return;
    this.byFile = new Map();
    for (const warning of warnings) {
      const key = warning.uri.toString();
      this.byFile.set(key, [...(this.byFile.get(key) ?? []), warning]);
    }
    if (warnings.length === 0) this.stored.clear();
    this.diagnostics.set([...touched.map((uri): [vscode.Uri, undefined] => [uri, undefined]), ...entries]);
    this.decorated.fire(touched);
  }

  private async changedLines({ project, task, path, uri }: Warning): Promise<vscode.Range[]> {
    const base = taskHistory(project.view, task.id).pin?.base.tree;
    const now = readText(uri.fsPath);
    if (!base || now === null || !vscode.workspace.isTrusted) return [];
    const key = `${base}:${path}`;
    const before = this.stored.get(key) ?? readStored(project.view, base, path).catch(() => '');
    this.stored.set(key, before);

    const ranges: vscode.Range[] = [];
    let line = 0;
    const parts = diffLines(await before, now, { stripTrailingCr: true, timeout: 100 }) ?? [];
    for (const [index, { added, removed, count }] of parts.entries()) {
      if (added) ranges.push(lines(line, count));
      else if (removed && !parts[index + 1]?.added) ranges.push(lines(line, 1));
      if (!removed) line += count;
    }
    return ranges;
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}

const lines = (first: number, count: number): vscode.Range =>
  new vscode.Range(first, 0, first + count - 1, 10_000);

function warningsOf(project: Project): Warning[] {
  return tasksOf(project.view.state).flatMap((task) => {
    const name = taskName(task.id);
    const strays = task.strays.map(({ path, kind, by, owners }): Warning => {
      const steps = (): Step[] => {
        const together = task.strays.filter((stray) => stray.by === by).map((stray) => stray.path);
        return [...straySteps(task, [path]), ...(together.length > 1 ? straySteps(task, together) : [])];
      };
      const message = by
        ? `${capitalised(name)} ${kind} ${path}, which ${belongsTo(owners)}.`
        : `${path} was ${kind} while ${name} ran, and it ${belongsTo(owners)}. Was that you?`;
      return { project, task, path, message, steps, uri: project.uriOf(path, task.worktree), refused: false };
    });
    const refused = task.refused.map((write): Warning => {
      const { path, owners } = write;
      const message = `${capitalised(name)} wants to change ${path}, which ${belongsTo(owners)}. Brigade refused the edit.`;
      return {
        project,
        task,
        path,
        message,
        steps: () => grantSteps(task, write),
        uri: project.uriOf(path),
        refused: true,
      };
    });
    return [...strays, ...refused];
  });
}
