import * as vscode from 'vscode';
import { earlierAnswers, excerptsOf } from '../../actions/roles/review-excerpts';
import type { Workspace } from '../../io/workspace';
import {
  type FromPage,
  fromPageSchema,
  type PageExtras,
  type PageMemory,
  type ToPage,
} from '../../model/protocol';
import { isFinished, taskWithId } from '../../model/queries';
import { isLive } from '../../model/run';
import type { State } from '../../model/state';
import type { TaskId } from '../../model/task-id';
import { jobSteps } from '../../rules/palette-steps';
import { nextSteps } from '../../scheduler/next-steps';
import { log } from '../log';
import { asText } from '../plain-text';
import { Project } from '../project';
import { Projects } from '../projects';
import { jobsForPage } from './job-list';
import { html, type Kind } from './page-html';

export const UNTRUSTED =
  'This workspace is not trusted, so Brigade only shows its files and runs nothing. Trust it (Workspaces: Manage Workspace Trust) to start pieces.';
const NO_GIT =
  'This folder is not a git repository. Brigade needs git to tell what each piece changed: run "git init" here.';
const NO_EXTRAS: PageExtras = {
  review: null,
  said: null,
  preview: null,
  findings: [],
  proposal: null,
  finish: null,
  goTo: null,
};

export interface Page {
  kind: Kind;
  panel: vscode.WebviewPanel;
  project: Project;
  extras: PageExtras;
  /** `extras.said` is shown only while this still holds of the job. */
  saidHolds: (state: State) => boolean;
  /** What it was last sent, so that it is not sent the same again. */
  sent: string;
}

/** A summary of the state that a message is about. When the summary changes, the message is taken down. */
function topicOf(state: State, id: TaskId | undefined): string {
  const task = taskWithId(state, id);
  return JSON.stringify([
    state.run?.status,
    state.awaitsRevision,
    task ? [task.status, task.parkedByUser] : nextSteps(state)[0],
  ]);
}

function turnTo(page: Page, project: Project): void {
  page.project = project;
  page.extras = { ...NO_EXTRAS, findings: page.extras.findings };
}

/** The pages: one board for a workspace folder and the jobs beside it, and a verdict panel for each job. */
export class Pages implements vscode.Disposable {
  readonly open = new Set<Page>();
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly extension: vscode.Uri,
    readonly projects: Projects,
    private readonly onMessage: (page: Page, message: FromPage) => void,
  ) {
    this.subscriptions = [
      projects.onDidChange((project) =>
        this.open.forEach((page) => page.project.home === project.home && this.push(page)),
      ),
      ...(['board', 'verdict'] as const).map((kind) =>
        vscode.window.registerWebviewPanelSerializer(`brigade.${kind}`, {
          deserializeWebviewPanel: (panel, memory: PageMemory | undefined) => {
            const project = projects.withKey(memory?.folder) ?? projects.all[0];
            if (project) this.attach(kind, panel, project, { review: memory?.review ?? null });
            else panel.dispose();
            return Promise.resolve();
          },
        }),
      ),
    ];
  }

  show(kind: Kind, project: Project, extras: Partial<PageExtras> = {}, preserveFocus = false): Page {
    const page =
      kind === 'board'
        ? this.boardOf(project)
        : [...this.open].find((page) => page.kind === kind && page.project === project);
    if (page) {
      if (page.project !== project) turnTo(page, project);
      this.push(page, extras);
      page.panel.reveal(undefined, preserveFocus);
      return page;
    }
    const panel = vscode.window.createWebviewPanel(
      `brigade.${kind}`,
      this.titleOf(kind, project, extras),
      { viewColumn: vscode.ViewColumn.One, preserveFocus },
      { enableFindWidget: true },
    );
    return this.attach(kind, panel, project, extras);
  }

  /** Turns the board to the job in which a run has just been started. */
  showRun(from: Project, { root }: Workspace): void {
    from.home.refresh();
    const project = this.projects.all.find(({ view }) => view.root === root) ?? from;
    project.refresh();
    const board = this.boardOf(project);
    if (!board) return;
    if (board.project !== project) turnTo(board, project);
    // `push` has turned to the waves already if it saw the run begin.
    const goTo =
      board.extras.proposal || !board.extras.goTo
        ? { at: Date.now(), tab: 'waves' as const }
        : board.extras.goTo;
    this.push(board, { proposal: null, goTo: isLive(project.view.state.run) ? goTo : null });
  }

  boardOf({ home }: Project): Page | undefined {
    return [...this.open].find(({ kind, project }) => kind === 'board' && project.home === home);
  }

  private titleOf(kind: Kind, project: Project, { finish }: Partial<PageExtras>): string {
    const title = kind === 'board' ? 'Brigade' : finish ? 'Finish' : 'Verdict';
    const isOneOfSeveral = kind === 'board' ? this.projects.homes.length > 1 : this.projects.all.length > 1;
    return isOneOfSeveral ? `${title}: ${(kind === 'board' ? project.home : project).folder.name}` : title;
  }

  /** Shows an action's outcome on a visible page, or else as a notification. */
  say(project: Project, said: string, task: TaskId | undefined): void {
    log.info(said);
    const own = [...this.open].filter((page) => page.project === project);
    const page = own.find(({ panel }) => panel.visible) ?? own.find(({ kind }) => kind === 'board');
    const then = topicOf(project.view.state, task);
    if (page) page.saidHolds = (state) => topicOf(state, task) === then;
    if (page) this.push(page, { said });
    if (!page?.panel.visible) void vscode.window.showInformationMessage(asText(said));
  }

  private attach(
    kind: Kind,
    panel: vscode.WebviewPanel,
    project: Project,
    extras: Partial<PageExtras>,
  ): Page {
    const page: Page = {
      kind,
      panel,
      project,
      extras: { ...NO_EXTRAS, ...extras },
      saidHolds: () => true,
      sent: '',
    };
    const { webview } = panel;
    const dist = vscode.Uri.joinPath(this.extension, 'dist');
    this.open.add(page);
    panel.iconPath = vscode.Uri.joinPath(this.extension, 'media', 'icon.png');
    panel.onDidDispose(() => this.open.delete(page));
    panel.onDidChangeViewState(() => this.push(page));
    webview.onDidReceiveMessage((message: unknown) => {
      const { data } = fromPageSchema.safeParse(message);
      if (data?.type === 'ready') {
        page.sent = '';
        page.project.refresh();
        this.push(page);
      }
      if (data) this.onMessage(page, data);
    });
    webview.options = { enableScripts: true, localResourceRoots: [dist] };
    webview.html = html(kind, webview, dist);
    return page;
  }

  push(page: Page, extras: Partial<PageExtras> = {}): void {
    if (page.kind === 'board' && page.project.disposed) turnTo(page, page.project.home);
    const { project, panel } = page;
    page.extras = { ...page.extras, ...extras };
    if (!this.open.has(page)) return;
    // Finish removes a job's own folder, and its screen stays to say what happened.
    if (project.home.disposed || (project.disposed && !page.extras.finish)) return void panel.dispose();
    panel.title = this.titleOf(page.kind, project, page.extras);
    if (page.extras.said && !page.saidHolds(project.view.state)) page.extras.said = null;
    // Whoever started it, a live run is shown in place of the form for going on.
    if (page.extras.proposal?.goal === '' && isLive(project.view.state.run))
      page.extras = { ...page.extras, proposal: null, goTo: { at: Date.now(), tab: 'waves' } };
    // A hidden page is destroyed, and says that it is ready when it comes back.
    if (!panel.visible) return;
    const { view } = project;
    const { state } = view;
    const review = state.reviews.find(({ id }) => id === page.extras.review);
    const message: ToPage = {
      ...page.extras,
      folder: project.folder.uri.toString(),
      state,
      next: nextSteps(state),
      jobSteps: jobSteps(state),
      ...jobsForPage(this.projects, project),
      finished: isFinished(state),
      notice: project.failure ?? (!vscode.workspace.isTrusted ? UNTRUSTED : view.repo ? null : NO_GIT),
      // Once a fix has begun, the lines are no longer those that the reviewer meant.
      excerpts: review?.answer && !review.fix ? excerptsOf(view, review.answer.defects) : {},
      earlier: review ? earlierAnswers(view, review.id) : [],
    };
    const text = JSON.stringify(message);
    if (text !== page.sent) void panel.webview.postMessage(text);
    page.sent = text;
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}
