import type { JournalEvent } from '../model/events';
import type { Span } from '../model/state';
import { update } from '../model/update';
import type { SessionHistory } from './session-history';

/** Applies an event to a task's timeline, which has a span for each stretch of work, checking or waiting. */
export function applyToSpans(spans: Span[], session: SessionHistory | undefined, event: JournalEvent): void {
  const { at } = event;
  const lasting = (kind: Span['kind']): Span | undefined =>
    spans.findLast((span) => span.kind === kind && span.to === null);
  const open = (kind: Span['kind'], label: string): unknown =>
    lasting(kind) ?? spans.push({ kind, label, from: at, to: null, end: null });
  const close = (kind: Span['kind'], end: Span['end'] = null): void => {
    const span = lasting(kind);
    if (span) update(span, { to: at, end });
  };
  switch (event.type) {
    case 'started':
    case 'resumed':
    case 'prompted':
    case 'tool':
      // Chatting about finished work does not count as work on the task.
      if (!session?.awaitsResult) break;
      close('wait');
      open('work', session.standIn ?? session.model);
      break;
    case 'checking':
      open('check', 'check');
      break;
    case 'bounced':
    case 'check-dropped':
      close('check', event.type === 'bounced' ? 'failed' : 'interrupted');
      break;
    case 'settled':
    case 'answered':
    case 'accepted':
      for (const kind of ['check', 'work', 'wait'] as const)
        close(kind, event.type === 'settled' ? event.result.outcome : 'passed');
      break;
    case 'handed-off':
      close('work', 'handoff');
      break;
    case 'paused':
      close('work', event.failure ? 'interrupted' : 'blocked');
      if (session?.awaitsResult) open('wait', event.failure?.kind.replace('-', ' ') ?? 'waiting for you');
      break;
    case 'ended':
      close('work', 'interrupted');
      break;
    default:
      break;
  }
}
