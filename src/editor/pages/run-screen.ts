import * as vscode from 'vscode';
import { refuseDuringRun } from '../../actions/base/refusals';
import { startRun } from '../../actions/unattended/control-run';
import { preflight } from '../../actions/unattended/preflight';
import type { RunRequest } from '../../actions/unattended/run-request';
import { readDeadline } from '../../model/deadline';
import type { RunForm } from '../../model/protocol';
import { messageOf } from '../../model/refusal';
import { type RunOptions, USUAL_RUN } from '../../model/run';
import { log } from '../log';
import { Project } from '../project';
import { setting } from '../settings';
import { type Page, Pages } from './pages';

function requestFor(goal: string, options: Partial<RunOptions> = {}): RunRequest {
  return {
    options: { ...USUAL_RUN, ...options, claude: setting('claudePath') },
    job: goal ? { goal } : undefined,
  };
}

/** Opens the board on the screen that comes before a run. */
export async function proposeRun(pages: Pages, project: Project, goal: string): Promise<void> {
  refuseDuringRun(project.view);
  const page = pages.show('board', project, { proposal: { goal, terms: null, error: null } });
  const found = await preflight(project.view, requestFor(goal)).then(
    (terms) => ({ terms, error: null }),
    (error: unknown) => ({ terms: null, error: messageOf(error) }),
  );
  if (page.extras.proposal) pages.push(page, { proposal: { goal, ...found } });
}

export async function startProposedRun(pages: Pages, page: Page, form: RunForm): Promise<void> {
  const { proposal } = page.extras;
  if (!proposal?.terms || !vscode.workspace.isTrusted) return;
  try {
    const until = form.until.trim() ? readDeadline(form.until, Date.now()) : null;
    log.info(await startRun(page.project.view, requestFor(proposal.goal, { ...form, until }), true));
    page.project.refresh();
    pages.push(page, { proposal: null, goTo: { at: Date.now(), tab: 'waves' } });
  } catch (error) {
    pages.push(page, { proposal: { ...proposal, error: messageOf(error) } });
  }
}
