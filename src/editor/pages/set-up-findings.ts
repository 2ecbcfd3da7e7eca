// Shows Doctor's findings on an empty board, and refreshes them and a failed preflight after changes.
import * as vscode from 'vscode';
import { diagnose } from '../../actions/setup/doctor';
import { showError } from '../log';
import { Project } from '../project';
import { Projects } from '../projects';
import { setting } from '../settings';
import { type Page, Pages } from './pages';
import { fillProposal } from './run-screen';

export async function showFindings(pages: Pages, page: Page): Promise<void> {
  const { view } = page.project;
  if (page.kind !== 'board' || view.job.kind !== 'none' || !vscode.workspace.isTrusted) return;
  const findings = await diagnose(view, setting('claudePath'));
  // If a repository has appeared meanwhile, these findings are stale and a newer call is under way.
  if (page.project.view.repo?.top === view.repo?.top) pages.push(page, { findings });
}

/** Checks the set-up again when the person may have fixed it in a terminal, the settings or elsewhere. */
export function followSetUp(projects: Projects, pages: Pages): vscode.Disposable {
  const repositories = new WeakMap<Project, string | undefined>();
  const lookAgain = (wanted: (page: Page) => boolean): void => {
    for (const page of [...pages.open].filter(wanted)) {
      showFindings(pages, page).catch(showError);
      if (page.extras.proposal && !page.extras.proposal.rows) fillProposal(pages, page).catch(showError);
    }
  };
  const showsTrouble = ({ extras, panel }: Page): boolean =>
    panel.visible &&
    (extras.findings.some(({ level }) => level === 'error' || level === 'warning') ||
      Boolean(extras.proposal?.error));
  return vscode.Disposable.from(
    projects.onDidChange((project) => {
      const top = project.view.repo?.top;
      const isNew = repositories.has(project) && repositories.get(project) !== top;
      repositories.set(project, top);
      if (isNew) lookAgain((page) => page.project === project);
    }),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('brigade') && lookAgain(showsTrouble),
    ),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && lookAgain(showsTrouble)),
    vscode.window.onDidEndTerminalShellExecution(() => lookAgain(showsTrouble)),
  );
}
