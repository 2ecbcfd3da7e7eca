import type { FromPage } from '../../model/protocol';
import { MAX_TASK_LENGTH, routeOf } from '../../route/route';
import { handleIntent } from '../commands/handle-intent';
import { cancelFinish, finishFromScreen } from './finish-screen';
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
