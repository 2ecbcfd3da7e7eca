import { Refusal } from './refusal';

/** Parses a deadline into a timestamp: "07:00" (the next such time), "90m" or "8h", or a date and time. */
export function readDeadline(text: string, now: number): number {
  const span = /^(\d+(?:\.\d+)?) ?([smh])$/i.exec(text.trim());
  if (span) return now + Number(span[1]) * 1000 * 60 ** 'smh'.indexOf(span[2]?.toLowerCase() ?? '');
  const [, hours, minutes, half] = /^(\d\d?)(?::([0-5]\d))? ?([ap]m)?$/i.exec(text.trim()) ?? [];
  if ((minutes ?? half) && Number(hours) <= (half ? 12 : 23)) {
    const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
    const next = new Date(new Date(now).setHours(hour, Number(minutes ?? 0), 0, 0));
    return next.getTime() > now ? next.getTime() : next.setDate(next.getDate() + 1);
  }
  const date = /^\d{4}-\d\d-\d\d[T ]\d/.test(text) ? Date.parse(text) : NaN;
  if (date > now) return date;
  const cause = Number.isNaN(date) ? 'is not a time' : 'has passed';
  throw new Refusal(
    `"${text}" ${cause}. Give a time such as 07:00, a span such as 8h, or a date and time.`,
    'setup',
  );
}
