import * as vscode from 'vscode';
import { jobFoldersOf, jobName } from '../actions/job-folders/list-jobs';
import { exists } from '../io/files';
import { isInside } from '../io/process/platform';
import { usersRoot } from '../io/workspace';
import { holdsJob } from '../model/queries';
import { Refusal } from '../model/refusal';
import { asLabel } from './plain-text';
import { Project } from './project';

/** One project for each workspace folder that is on disk, and one for each job in a folder beside it. */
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

  /** The projects of the workspace's own folders. */
  get homes(): Project[] {
    return this.all.filter((project) => project.home === project);
  }

  /** The jobs of a project's workspace folder: its own, if it has one, and those in folders beside it. */
  jobsBeside({ home }: Project): Project[] {
    return this.all.filter((each) => each.home === home && (each !== home || holdsJob(each.view.state)));
  }

  holding(uri: vscode.Uri): Project | undefined {
    const inJobFolder = this.all.find((project) => project.home !== project && project.pathOf(uri) !== null);
    return inJobFolder ?? this.withKey(vscode.workspace.getWorkspaceFolder(uri)?.uri.toString());
  }

  /** The one project that a command can mean, or the person's choice. `among` says which are offered. */
  async pick(among: 'jobs' | 'folders' | 'folders-with-jobs' = 'jobs'): Promise<Project | undefined> {
    if (this.all.length === 0) throw new Refusal('Brigade works on a folder. Open one first.');
    this.homes.forEach((project) => project.refresh());
    this.all.forEach((project) => project.home !== project && project.refresh());
    const withJob = this.all.filter(({ view }) => view.job.kind !== 'none' || view.state.awaitsPlan);
    const offered = {
      jobs: withJob,
      folders: [],
      'folders-with-jobs': [...new Set(withJob.map(({ home }) => home))],
    }[among];
    const candidates = offered.length > 0 ? offered : this.homes;
    if (candidates.length === 1) return candidates[0];
    const items = candidates.map((project) => ({
      project,
      label: asLabel(project.folder.name),
      description: asLabel(project.view.job.goal),
    }));
    const placeHolder = candidates.some((project) => project.home !== project)
      ? 'Which job?'
      : 'Which folder?';
    return (await vscode.window.showQuickPick(items, { placeHolder }))?.project;
  }

  private follow(): void {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(
      ({ uri }) => uri.scheme === 'file' && exists(uri.fsPath),
    );
    for (const project of this.all)
      if (!folders.some(({ uri }) => uri.toString() === project.home.folder.uri.toString()))
        this.forget(project);
    for (const folder of folders) this.add(folder);
  }

  /** Keeps a project for each job that works beside the workspace folder, or beside a folder in it. */
  private followJobs(home: Project): void {
    const { repo } = home.view;
    const folders = (repo?.jobFolder ? [] : jobFoldersOf(home.view)).filter(
      (job) => isInside(home.view.root, usersRoot(job)) || job.repo?.prefix === repo?.prefix,
    );
    for (const project of this.all)
      if (
        project.home === home &&
        project !== home &&
        !folders.some(({ root }) => root === project.view.root)
      )
        this.forget(project);
    for (const job of folders) this.add({ uri: vscode.Uri.file(job.root), name: jobName(job) }, home);
  }

  private add(folder: Project['folder'], home?: Project): void {
    const onChange = (project: Project): void => {
      if (!home) this.followJobs(project);
      this.changed.fire(project);
    };
    const key = folder.uri.toString();
    if (!this.byFolder.has(key)) this.byFolder.set(key, new Project(folder, onChange, home));
  }

  private forget(project: Project): void {
    this.byFolder.delete(project.folder.uri.toString());
    project.dispose();
    this.changed.fire(project);
  }

  dispose(): void {
    vscode.Disposable.from(...this.all, ...this.subscriptions).dispose();
  }
}
