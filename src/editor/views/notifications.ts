import * as vscode from 'vscode';
import { allThatNeedsYou } from '../../model/queries';
import { type Notification, notificationsBetween } from '../../text/notifications';
import { isInFront } from '../chats/chat-terminals';
import { handleIntent } from '../commands/handle-intent';
import { Pages } from '../pages/pages';
import { asText } from '../plain-text';
import { Project } from '../project';
import { Projects } from '../projects';
import { changeSetting, setting } from '../settings';

/** Notifications that come within this time are merged into one. */
const MERGE_MS = 600;
const [BOARD, SILENCE] = ['Open board', 'Silence'];

/** Tells the person what is new since the job was last loaded. */
export function showNotifications(projects: Projects, pages: Pages): vscode.Disposable {
  const pending = new Map<Project, Notification[]>();
  const notify = async (project: Project): Promise<void> => {
    const { tasks } = allThatNeedsYou(project.view.state);
    // The person may have dealt with it meanwhile.
    const news = (pending.get(project) ?? []).filter(
      ({ task, needsYou }) => !needsYou || !task || tasks.some(({ id }) => id === task),
    );
    pending.delete(project);
    const [first] = news;
    if (!first || project.disposed || setting('notifications') === false) return;
    const step = news.length === 1 ? first.step : undefined;
    // Do not notify if that chat is in front: the popup would cover the line where the person answers.
    const asking = step?.verb === 'show-chat' && tasks.find(({ id }) => id === step.task);
    if (asking && (await isInFront(asking))) return;
    const job = projects.jobsBeside(project).length > 1 ? `${project.folder.name}: ` : '';
    const more = news.length > 1 ? ` (And ${news.length - 1} more on the board.)` : '';
    const text = asText(`${job}${first.text}${more}`);
    const show = news.some(({ needsYou }) => needsYou)
      ? vscode.window.showWarningMessage
      : vscode.window.showInformationMessage;
    const choice = await show(text, step?.label ?? BOARD, SILENCE);
    if (choice === SILENCE) await changeSetting('notifications', false);
    else if (choice && step) await handleIntent(pages, project, step);
    else if (choice)
      pages.show('board', project, {
        goTo: { at: Date.now(), task: first.task, tab: first.task ? 'waves' : 'decisions' },
      });
  };
  return projects.onDidChange((project) => {
    const { before, view } = project;
    if (!before || before === view.state) return;
    const news = notificationsBetween(before, view.state).filter(({ step }) => {
      const review =
        step?.verb === 'show-verdict' ? before.reviews.find(({ task }) => task.id === step.task) : undefined;
      // If the review ran in a chat, the person is waiting for it, so open the verdict instead of notifying.
      const watched = review?.task.session?.mode === 'chat';
      if (watched) pages.show('verdict', project, { review: review.id, finish: null }, true);
      return !watched;
    });
    if (news.length === 0) return;
    if (!pending.has(project)) setTimeout(() => void notify(project), MERGE_MS);
    pending.set(project, [...(pending.get(project) ?? []), ...news]);
  });
}
