// The Finish screen of the verdict panel: keeps its plan up to date, and carries out the person's choice.
import * as vscode from 'vscode';
import { finishJob, ProofFailed, proveIfDue } from '../../actions/job/finish';
import { planFinish } from '../../actions/job/plan-finish';
import type { FinishForm, FinishScreen } from '../../model/protocol';
import { isAnyBusy } from '../../model/queries';
import { messageOf } from '../../model/refusal';
import { reviewName } from '../../model/task-id';
import { withConsent } from '../commands/dialogs';
import { log } from '../log';
import type { Project } from '../project';
import type { Projects } from '../projects';
import type { Page, Pages } from './pages';

/** What is under way for each project's screen, so that Stop can end it. */
const running = new Map<Project, { stop: AbortController; screen: FinishScreen }>();
/** The pages whose plan is being gathered, and whether the job has changed again meanwhile. */
const gathering = new Map<Page, { again: boolean }>();

function change(pages: Pages, page: Page, changes: Partial<FinishScreen>): void {
  if (page.extras.finish) pages.push(page, { finish: { ...page.extras.finish, ...changes } });
}

/** Opens the screen, and proves the final commit while the person reads it. */
export async function proposeFinish(pages: Pages, project: Project): Promise<void> {
  const { history, state } = project.view;
  const fresh = { job: history.job, goal: state.goal, plan: null, doing: null, error: null, finished: null };
  const finish = running.get(project)?.screen ?? fresh;
  const page = pages.show('verdict', project, { review: reviewName(null), finish });
  if (running.has(project)) return;
  await gatherPlan(pages, page);
  if (page.extras.finish?.plan)
    await whileRunning(pages, page, async (stop, report) => {
      report({ doing: 'Checking the final commit' });
      // The screen shows a failed proof from the job's state.
      await proveIfDue(project.view, stop).catch((error: unknown) => {
        if (!(error instanceof ProofFailed)) throw error;
      });
    });
}

/** The person may commit, edit or switch branch while the screen is open. */
export function followFinish(projects: Projects, pages: Pages): vscode.Disposable {
  return projects.onDidChange((project) => {
    for (const page of pages.open) if (page.project === project) void gatherPlan(pages, page);
  });
}

async function gatherPlan(pages: Pages, page: Page): Promise<void> {
  const { project } = page;
  const isWanted = (): boolean => page.extras.finish?.finished === null && !running.has(project);
  if (isWanted() && page.extras.finish?.job !== project.view.history.job)
    return pages.push(page, { finish: null });
  const earlier = gathering.get(page);
  if (earlier) earlier.again = true;
  if (earlier || !isWanted() || isAnyBusy(project.view.state)) return;
  const turn = { again: true };
  gathering.set(page, turn);
  while (turn.again && isWanted()) {
    turn.again = false;
    // An error of Finish itself stays. One of an earlier plan does not.
    const cleared = page.extras.finish?.plan ? {} : { error: null };
    const found = await planFinish(project.view).then(
      (plan) => ({ plan, ...cleared }),
      (error: unknown) => ({ plan: null, error: messageOf(error) }),
    );
    if (isWanted()) change(pages, page, found);
  }
  gathering.delete(page);
}

export async function finishFromScreen(pages: Pages, page: Page, form: FinishForm): Promise<void> {
  const { project } = page;
  const plan = page.extras.finish?.plan;
  if (!plan || running.has(project) || !vscode.workspace.isTrusted) return;
  const { reach, keepRecord, edits } = form;
  await whileRunning(
    pages,
    page,
    async (stop, report) => {
      report({ doing: 'Finishing', error: null });
      const finished = await withConsent(project, (agreed) =>
        finishJob(project.view, {
          plan,
          commit: true,
          push: reach !== 'commit',
          pullRequest: reach === 'pull-request',
          // The screen has listed them.
          commitMine: plan.corrected.length > 0,
          ...agreed,
          keepRecord,
          isInFolder: project.home === project || project.unsavedFiles.length > 0,
          edits,
          stop,
          onStep: (doing) => report({ doing }),
        }),
      );
      if (finished) log.info([...finished.done, ...finished.left].join(' '));
      report({ finished });
    },
    true,
  );
}

/** Runs slow work for the screen. With `comesBack`, the screen shows the outcome even if it was closed. */
async function whileRunning(
  pages: Pages,
  page: Page,
  work: (stop: AbortSignal, report: (changes: Partial<FinishScreen>) => void) => Promise<void>,
  comesBack = false,
): Promise<void> {
  const { project, extras } = page;
  if (!extras.finish || running.has(project)) return;
  const now = { stop: new AbortController(), screen: extras.finish };
  const report = (changes: Partial<FinishScreen>): void => {
    now.screen = { ...now.screen, ...changes };
    for (const each of pages.open) if (each.project === project) change(pages, each, now.screen);
  };
  running.set(project, now);
  await work(now.stop.signal, report).catch((error: unknown) => report({ error: messageOf(error) }));
  running.delete(project);
  report({ doing: null });
  if (comesBack) pages.show('verdict', project, { finish: now.screen }, true);
  project.refresh();
}

/** Stops what is under way, or else goes back to the verdict. */
export function cancelFinish(pages: Pages, page: Page): void {
  const underWay = running.get(page.project);
  if (underWay) underWay.stop.abort();
  else if (page.project.view.state.reviews.some(({ id, answer }) => id === page.extras.review && answer))
    pages.push(page, { finish: null });
  else page.panel.dispose();
}
