// What Doctor finds is shown on an empty board, and before a run. Both are looked up again when they may be out of date.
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
  // A repository that has appeared meanwhile has asked again.
  if (page.project.view.repo?.top === view.repo?.top) pages.push(page, { findings });
}

/** The person may mend the set-up in a terminal, in the settings or in another window. */
export function followSetUp(projects: Projects, pages: Pages): vscode.Disposable {
  const repositories = new WeakMap<Project, string | undefined>();
  const lookAgain = (wanted: (page: Page) => boolean): void => {
    for (const page of [...pages.open].filter(wanted)) {
      showFindings(pages, page).catch(showError);
      if (page.extras.proposal && !page.extras.proposal.terms) fillProposal(pages, page).catch(showError);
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
