import { type TaskId, taskName } from '../task-id';

/** "1 file", "3 files". */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** "a", "a and b", "a, b, c and 4 more". */
export function listed(items: string[], most = 3): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

export function oneLine(text: string, most = 200): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** At the start of a sentence: "Piece 02", "The planner". */
export const taskSubject = (task: TaskId): string => capitalised(taskName(task));

/** As the heading of a chat or a row: "Piece 02", "Planner". */
export const taskHeading = (task: TaskId): string => capitalised(taskName(task).replace(/^the /, ''));

export const fileAndLine = (file: string, line?: number | null): string => (line ? `${file}:${line}` : file);

/** Finishes a sentence about a file: "billing/admin.py belongs to piece 04". */
export function belongsTo(owners: TaskId[]): string {
  return owners.length === 0 ? 'belongs to no piece' : `belongs to ${piecesNamed(owners)}`;
}

/** "piece 02", "pieces 02 and 03". */
export const piecesNamed = (ids: TaskId[], most?: number): string =>
  `${ids.length === 1 ? 'piece' : 'pieces'} ${listed(ids, most)}`;

export function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 60_000) return `${Math.max(1, Math.round(ms / 1000))} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** "07:05", with the date where that is more than half a day from `now`. */
export function clock(at: number, now = at): string {
  const date = new Date(at);
  const time = date.toTimeString().slice(0, 5);
  return Math.abs(at - now) < 12 * 3_600_000 ? time : `${date.toDateString().slice(0, 10)} ${time}`;
}

export const dollars = (cost: number): string =>
  cost > 0 && cost < 0.005 ? '<$0.01' : `$${cost.toFixed(2)}`;

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** A short slug of the text, for the name of a branch or a folder. */
export function slugOf(text: string): string {
  return (
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.slice(0, 6)
      .join('-')
      .slice(0, 50) ?? 'job'
  );
}

export function lastParagraph(message: string): string {
  return oneLine(
    message
      .trim()
      .split(/\n\s*\n/)
      .at(-1) ?? '',
    400,
  );
}

export const needWords = (amount: number): string => `${amount} ${amount === 1 ? 'needs' : 'need'} you`;
