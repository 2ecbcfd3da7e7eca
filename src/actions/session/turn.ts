import type { SessionHistory } from '../../history/session-history';
import type { EventBody } from '../../model/events';
import type { RepoJobView } from '../base/job-view';

/** The end of a session's turn, as it is passed to the handler for the session's role. */
export interface TurnEnd {
  view: RepoJobView;
  session: SessionHistory;
  /** The session's last message, with secrets removed. */
  message: string;
  /** Appends an event to the journal, under the session's job. */
  note: (event: EventBody) => void;
}
