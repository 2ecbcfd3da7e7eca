import * as vscode from 'vscode';
import { findTask } from '../../actions/base/job-view';
import { waveIn } from '../../actions/checks/check-wave';
import { proposedMessage } from '../../actions/commit/commit-facts';
import { JobExists, type JobRequest, newJob } from '../../actions/job/new-job';
import { perform, type Performed } from '../../actions/perform';
import type { LaunchOptions } from '../../actions/session/open-session';
import { changeTask } from '../../actions/task/change-task';
import { busyWorkers, CheckoutBusy } from '../../actions/task/start';
import { listed, oneLine, taskName } from '../../model/display/format';
import { waveName } from '../../model/display/status-style';
import type { Intent } from '../../model/intent';
import type { PieceChange } from '../../model/job';
import { Refusal } from '../../model/refusal';
import type { Task } from '../../model/state';
import { isFinished } from '../../scheduler/next-steps';
import { openChat, showChat } from '../chats/chat-terminals';
import { openInPanel } from '../chats/claude-panel';
import { log, showError } from '../log';
import { type Pages, UNTRUSTED } from '../pages/pages';
import { proposeRun } from '../pages/run-screen';
import { asText } from '../plain-text';
import type { Project } from '../project';
import { setting } from '../settings';
import { agrees, agreesToWorktrees, askGoal, askList, askModel } from './dialogs';
import { finishInEditor } from './finish';
import { showChanges, showFile, showOutput, showStray } from './show-documents';

/** Every button, command and quick fix ends here. */
export async function handleIntent(pages: Pages, project: Project, intent: Intent): Promise<void> {
  log.info(`${intent.verb} ${intent.task ?? intent.wave ?? ''}`);
  try {
    const onlyLooks = ['show-file', 'show-verdict', 'show-report'].includes(intent.verb);
    if (!onlyLooks && !vscode.workspace.isTrusted) throw new Refusal(UNTRUSTED);
    project.refresh();
    const done = await carryOut(pages, project, intent);
    project.refresh();
    if (typeof done === 'string') pages.say(project, done);
    if (Array.isArray(done))
      await Promise.all(done.map((launch) => openChat(project, launch).catch(showError)));
  } catch (error) {
    showError(error);
  }
  project.refreshSoon();
}

async function carryOut(pages: Pages, project: Project, intent: Intent): Promise<Performed> {
  const { view } = project;
  const { verb, paths = [] } = intent;
  const options: LaunchOptions = {
    mode: 'chat',
    claude: setting('claudePath'),
  };
  const task = (): Task => findTask(view, intent.task ?? '');
  const change = (change: PieceChange | undefined): Promise<void> | undefined =>
    change && changeTask(view, task().id, change);

  // The panel works in the checkout, so a piece that needs a worktree gets a terminal all the same.
  const starts = (verb === 'start' || verb === 'retry') && setting('openIn') === 'panel';
  if (starts && task().prompt && !task().worktree && busyWorkers(view).length === 0)
    return void vscode.window.showInformationMessage(await openInPanel(task()));

  switch (verb) {
    case 'show-file':
      return showFile(project, paths[0] ?? '', intent.line);
    case 'show-verdict':
      return void pages.show('verdict', project, { review: intent.task?.replace('review-', '') ?? 'final' });
    case 'show-report':
      return void pages.show('board', project, { goTo: { at: Date.now(), tab: 'report' } });
    case 'run': {
      const needsGoal = (view.job.kind === 'none' && !view.history.brief?.pending) || isFinished(view.state);
      const goal = intent.text ?? (needsGoal ? await askGoal(project) : '');
      return goal === undefined ? undefined : proposeRun(pages, project, goal);
    }
    case 'finish':
      return finishInEditor(project);
    case 'answer':
    case 'add-defect': {
      const prompt =
        verb === 'answer' ? oneLine(task().note, 400) : `What is wrong at ${paths[0]}:${intent.line}?`;
      const text =
        intent.text ?? (await vscode.window.showInputBox({ prompt: asText(prompt), ignoreFocusOut: true }));
      return text === undefined ? undefined : perform(view, { ...intent, verb, text }, options);
    }
    case 'hand-off':
      project.handingOff.add(task().id);
      break;
    case 'show-chat':
      return showChat(task());
    case 'show-changes':
      return showChanges(project, task());
    case 'show-diff':
      return showStray(project, task(), paths[0] ?? '');
    case 'show-output':
      if (intent.task) return showOutput(project, taskName(intent.task), task().checkRuns);
      return showOutput(project, waveName(intent.wave ?? 0), waveIn(view, intent.wave).checkRuns);
    case 'edit-model':
      return change(await askModel(task()));
    case 'edit-owns': {
      const owns = await askList(`Files of ${taskName(task().id)}`, 'path or pattern', task().owns);
      return change(owns && { owns });
    }
    case 'edit-check': {
      const checks = await askList(`Check of ${taskName(task().id)}`, 'command', task().checks);
      return change(checks && { checks });
    }
    case 'edit-commit': {
      const [value, ...body] = (await proposedMessage(view, task().id)).split('\n');
      const title = `Commit message of ${taskName(task().id)}`;
      const subject = await vscode.window.showInputBox({ title, value, ignoreFocusOut: true });
      if (!subject?.trim()) return;
      return perform(view, { verb: 'commit', task: task().id, text: [subject, ...body].join('\n') }, options);
    }
    case 'new-job': {
      const goal = intent.text ?? (await askGoal(project));
      return goal === undefined ? undefined : plan(pages, project, { goal }, options);
    }
    case 'split':
      return plan(pages, project, { goal: view.job.spec, split: true }, options);
    case 'start':
      return perform(view, { ...intent, verb }, options).catch(async (error: unknown) => {
        if (!(error instanceof CheckoutBusy)) throw error;
        const agreed = await agreesToWorktrees(project, error.message, 'Start side by side');
        return agreed ? perform(view, { ...intent, verb }, { ...options, isolate: true }) : undefined;
      });
    case 'start-wave': {
      const ready = waveIn(view, intent.wave).pieces.filter(({ status }) => status === 'ready');
      const question = `Start pieces ${listed(
        ready.map(({ id }) => id),
        8,
      )} side by side?`;
      if (view.state.worktrees && !(await agreesToWorktrees(project, question, 'Start wave'))) return;
      break;
    }
    case 'undo': {
      const detail =
        'Its changes are taken out of your files, and it is ready to start again. Brigade keeps a copy.';
      if (!(await agrees(`Undo ${taskName(task().id)}?`, detail, 'Undo piece'))) return;
      break;
    }
    case 'accept': {
      const detail =
        'The job goes on as if it were done. It is recorded as accepted, and never shown as verified.';
      if (!(await agrees(`Accept ${taskName(task().id)} without a passing check?`, detail, 'Accept anyway')))
        return;
      break;
    }
    default:
      break;
  }
  return perform(view, { ...intent, verb }, options);
}

async function plan(
  pages: Pages,
  project: Project,
  request: JobRequest,
  options: LaunchOptions,
): Promise<Performed> {
  const launch = await newJob(project.view, request, options).catch(async (error: unknown) => {
    if (!(error instanceof JobExists)) throw error;
    const agreed = await agrees('Archive the current job?', error.message, 'Archive and plan');
    return agreed ? newJob(project.view, { ...request, archive: true }, options) : undefined;
  });
  if (launch) pages.show('board', project, { preview: null, goTo: { at: Date.now(), tab: 'waves' } });
  return launch && [launch];
}
