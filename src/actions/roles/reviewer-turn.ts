import { join } from 'node:path';
import { NO_REPLY, type Reply } from '../../agents/claude/hook-events';
import { readText, writeText } from '../../io/files';
import { freePath } from '../../io/store/record-files';
import { sessionFolder } from '../../io/store/session-files';
import { JOB_DIR } from '../../model/job';
import { reviewedWave, reviewName } from '../../model/task-id';
import { readAnswer } from '../../plan/read-review';
import { asksQuestion } from '../../rules/judge-work';
import { ASK_FOR_VERDICT } from '../../text/briefings';
import type { RepoJobView } from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { askRewrite } from '../session/prose-rewrite';
import type { TurnEnd } from '../session/turn';

export function reviewerStopped(turn: TurnEnd): Reply {
  const { view, session, message, note } = turn;
  const draftFile = join(sessionFolder(view.repo.state, session.id), 'draft.md');
  const hasVerdict = readAnswer('', message).verdict !== null;
  const answered = session.outcome !== null;
  if (!hasVerdict && answered) {
    note({ type: 'answered', session: session.id });
    return NO_REPLY;
  }
  if (!hasVerdict && session.bounces === 0) {
    if (session.mode !== 'headless' && !session.unattended && asksQuestion(message)) {
      note({ type: 'paused', session: session.id, message });
      return NO_REPLY;
    }
    writeText(draftFile, message);
    note({ type: 'bounced', session: session.id, reason: 'The review has no verdict.' });
    return { kind: 'send-back', text: ASK_FOR_VERDICT };
  }
  // A reviewer that was asked only for its verdict does not repeat its findings, so add its saved draft.
  const draft =
    readAnswer('', message).defects.length === 0 && !answered && !session.rewrote
      ? readText(draftFile)
      : null;
  const review = draft ? `${draft}\n\n${message}` : message;
  const rewrite = askRewrite({ ...turn, message: review }, 'review', review);
  if (rewrite) return rewrite;
  const verdict = saveAnswer(view, reviewName(reviewedWave(session.task)), review);
  note({ type: 'answered', session: session.id });
  return { kind: 'notice', text: `The review is saved${verdict ? `: ${verdict}` : ', with no verdict'}.` };
}

/** Saves a review's answer and returns its verdict. An earlier answer is moved aside, not overwritten. */
function saveAnswer(view: RepoJobView, id: string, text: string): string | null {
  const file = `${JOB_DIR}/reviews/${id}.md`;
  const earlier = view.files[file];
  const moved =
    earlier === undefined
      ? {}
      : { [freePath(view.root, `${JOB_DIR}/reviews/earlier/${id}`, '.md')]: earlier };
  writeRecord(view, { ...moved, [file]: `${text.trim()}\n` });
  return readAnswer(file, text).verdict;
}
