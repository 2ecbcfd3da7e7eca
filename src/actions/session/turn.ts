import type { SessionHistory } from '../../history/session-history';
import type { EventBody } from '../../model/events';
import type { RepoJobView } from '../base/job-view';

/** A session has stopped talking. This is what each role gets to decide what happens next. */
export interface TurnEnd {
  view: RepoJobView;
  session: SessionHistory;
  /** Its last message, with secrets removed. */
  message: string;
  /** Appends an event to the journal, under the session's job. */
  note: (event: EventBody) => void;
}
