import type { FromPage } from '../../model/protocol';
import { MAX_TASK_LENGTH, routeOf } from '../../route/route';
import { handleIntent } from '../commands/handle-intent';
import { answerDrop } from './dropped-file';
import { cancelFinish, finishFromScreen } from './finish-screen';
import { showEarlier, watchLog } from './log-feed';
import { type Page, Pages } from './pages';
import { placeProposedRun, startProposedRun } from './run-screen';
import { showFindings } from './set-up-findings';

/** Handles a message from a page. */
export async function handleMessage(pages: Pages, page: Page, message: FromPage): Promise<void> {
  const { project } = page;
  switch (message.type) {
    case 'intent':
      pages.push(page, { said: null });
      return handleIntent(pages, project, message.intent);
    case 'heard':
      return pages.push(page, { said: null });
    case 'preview': {
      const task = message.goal.trim().slice(0, MAX_TASK_LENGTH);
      return pages.push(page, { preview: task ? routeOf({ task }) : null });
    }
    case 'watch-log':
      return watchLog(page, message.task, message.request);
    case 'earlier-log':
      return showEarlier(page, message.place);
    case 'drop':
      return answerDrop(page, message);
    case 'cancel-run':
      return pages.push(page, { proposal: null });
    case 'place-run':
      return placeProposedRun(pages, page, message.here);
    case 'start-run':
      return startProposedRun(pages, page, message.form);
    case 'finish':
      return finishFromScreen(pages, page, message.form);
    case 'cancel-finish':
      return cancelFinish(pages, page);
    case 'ready':
      return showFindings(pages, page);
  }
}
