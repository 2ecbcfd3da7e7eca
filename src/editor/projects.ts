import * as vscode from 'vscode';
import { exists } from '../io/files';
import { Refusal } from '../model/refusal';
import { asLabel } from './plain-text';
import { Project } from './project';

/** One project for each workspace folder that is on disk. */
export class Projects implements vscode.Disposable {
  private readonly byFolder = new Map<string, Project>();
  private readonly changed = new vscode.EventEmitter<Project>();
  private readonly subscriptions = [
    this.changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.follow()),
    // Refresh on focus: an idle chat may have been killed, and nothing polls for that.
    vscode.window.onDidChangeWindowState(
      ({ focused }) => focused && this.all.forEach((project) => project.refreshSoon()),
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.all.forEach((project) => project.refresh())),
  ];

  readonly onDidChange = this.changed.event;

  constructor() {
    this.follow();
  }

  get all(): Project[] {
    return [...this.byFolder.values()];
  }

  withKey(key: string | undefined): Project | undefined {
    return this.byFolder.get(key ?? '');
  }

  holding(uri: vscode.Uri): Project | undefined {
    return this.withKey(vscode.workspace.getWorkspaceFolder(uri)?.uri.toString());
  }

  /** The one project that a command can mean, or the person's choice. `any` also offers those with no job. */
  async pick(any = false): Promise<Project | undefined> {
    if (this.all.length === 0) throw new Refusal('Brigade works on a folder. Open one first.');
    this.all.forEach((project) => project.refresh());
    const withJob = this.all.filter(({ view }) => view.job.kind !== 'none');
    const candidates = any || withJob.length === 0 ? this.all : withJob;
    if (candidates.length === 1) return candidates[0];
    const items = candidates.map((project) => ({
      project,
      label: project.folder.name,
      description: asLabel(project.view.job.goal),
    }));
    return (await vscode.window.showQuickPick(items, { placeHolder: 'Which folder?' }))?.project;
  }

  private follow(): void {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(
      ({ uri }) => uri.scheme === 'file' && exists(uri.fsPath),
    );
    for (const [key, project] of this.byFolder) {
      if (folders.some(({ uri }) => uri.toString() === key)) continue;
      this.byFolder.delete(key);
      project.dispose();
      this.changed.fire(project);
    }
    for (const folder of folders) {
      const key = folder.uri.toString();
      if (!this.byFolder.has(key))
        this.byFolder.set(key, new Project(folder, (project) => this.changed.fire(project)));
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.all, ...this.subscriptions).dispose();
  }
}
