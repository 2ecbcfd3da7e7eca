import { casual } from 'chrono-node/en';
import { clock, duration } from './display/format';
import { Refusal } from './refusal';

/** Far longer than a wait for a weekly limit. */
const MOST_DAYS = 30;

/** Reads when a run is to end: a time of day (the next such), a span such as "1h30m", or a day and a time. */
export function readDeadline(typed: string, now: number): number {
  const refuse = (cause: string): never => {
    throw new Refusal(
      `"${typed}" ${cause}. Give a time such as 07:00, a span such as 8h, or a day and a time such as "tomorrow 7am".`,
      'setup',
    );
  };
  const text = typed
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/(\d),(\d\d?)(?!\d)/, '$1.$2')
    .replace(/^(\d+ ?h ?\d\d)$/i, '$1m');
  // The library takes "7.30" for a time only after "at". A bare "7" could as well be hours.
  const phrase = /^\d\d?\.\d\d$/.test(text) ? `at ${text}` : text;
  const [found] = phrase.length > 100 ? [] : casual.parse(phrase, new Date(now), { forwardDate: true });
  const unread = phrase.replace(found?.text ?? '', '');
  if (!found || found.end || !/^(at|by|for|until|till)? ?$/i.test(unread))
    return refuse('is not a time, or names a day that does not exist');
  if (!found.start.isCertain('hour') && !found.tags().has('result/relativeDate'))
    return refuse('names no time of day');
  const until = found.date().getTime();
  if (until <= now) return refuse(until === now ? 'leaves no time' : 'has passed');
  return until - now > MOST_DAYS * 86_400_000 ? refuse(`is more than ${MOST_DAYS} days away`) : until;
}

/** How an end time was read: "07:00, in 8 h 50 min". */
export const deadlineWords = (until: number, now: number): string =>
  `${clock(until, now)}, in ${duration(until - now)}`;
