// The stretch of a log that the page keeps. It is bounded, so adding at one end drops parts at the other.
import { type DiffSoFar, lengthOf, type LogEntry, type LogNews, type LogPart } from '../../src/model/log';

const MOST_KEPT = { entries: 600, characters: 1_000_000 };

export interface LogWindow {
  /** Null until the first has come. */
  parts: LogPart[] | null;
  /** The number of the first entry. An entry keeps its number while others come and go. */
  first: number;
  /** The newest parts have been dropped, so new ones no longer join on. */
  isBehind: boolean;
  diff: DiffSoFar | null;
  failure: string | null;
}

export const NO_LOG: LogWindow = { parts: null, first: 0, isBehind: false, diff: null, failure: null };

function isTooLong(parts: LogPart[]): boolean {
  const entries = parts.flatMap((part) => part.entries);
  return parts.length > 1 && (entries.length > MOST_KEPT.entries || lengthOf(entries) > MOST_KEPT.characters);
}

/** `isReading` says that the person has scrolled up. What they read is then not dropped for what is new. */
export function withNews(log: LogWindow, news: LogNews, isReading = false): LogWindow {
  switch (news.type) {
    case 'diff':
      return { ...log, diff: news.diff };
    case 'failed':
      return { ...log, failure: news.reason };
    case 'latest':
      return { ...NO_LOG, diff: log.diff, parts: [news.part] };
    case 'later': {
      if (log.isBehind) return log;
      const parts = [...(log.parts ?? []), news.part];
      if (isReading && isTooLong(parts)) return { ...log, isBehind: true };
      let { first } = log;
      while (isTooLong(parts)) first += parts.shift()?.entries.length ?? 0;
      return { ...log, parts, first };
    }
    case 'earlier': {
      const parts = [news.part, ...(log.parts ?? [])];
      let { isBehind } = log;
      for (; isTooLong(parts); isBehind = true) parts.pop();
      return { ...log, parts, isBehind, first: log.first - news.part.entries.length };
    }
  }
}

export interface LogRow {
  key: number;
  entry: LogEntry;
  result?: LogEntry;
}

/** Puts each result with its call. One whose call is in an earlier part stays a row of its own. */
export function rowsOf({ parts, first }: LogWindow): LogRow[] {
  const rows: LogRow[] = [];
  const waiting = new Map<string | undefined, LogRow>();
  for (const [index, entry] of (parts ?? []).flatMap(({ entries }) => entries).entries()) {
    const row = { key: first + index, entry };
    const call = entry.kind === 'result' && waiting.get(entry.call);
    if (call) call.result = entry;
    else rows.push(row);
    if (entry.kind === 'call') waiting.set(entry.call, row);
    else if (call) waiting.delete(entry.call);
  }
  return rows;
}
