// Parses the overrides with which the user forces a signal on (`+bug`) or off (`-bug` or `~bug`).
import { oneLine } from '../model/display/format';
import { Refusal } from '../model/refusal';
import { APPROVALS } from '../model/route';
import { PATH_SIGNALS, type RouteSignal, SIGNALS } from './signals';

export interface Override {
  signal: RouteSignal;
  /** True to force the signal on, false to force it off. */
  forced: boolean;
  typed: string;
}

export function overrideOf(given: string): Override {
  const typed = given.trim();
  const name = typed.replace(/^[+~-]/, '').toLowerCase();
  const signal = SIGNALS.find((known) => known === name);
  if (signal) return { signal, forced: !/^[~-]/.test(typed), typed };
  throw new Refusal(`Cannot override "${oneLine(typed, 60)}": ${whyInvalid(name)}`, 'setup');
}

function whyInvalid(name: string): string {
  if (PATH_SIGNALS.some((path) => path === name)) {
    return `${name} is a path signal, which the task decides. Reword the task, or use the docs template.`;
  }
  if (APPROVALS.some((approval) => approval === name)) {
    return `${name} is an approval, not a signal. Give it with --approve-${name.replace('-approved', '')}.`;
  }
  const hint = name === '' ? '' : ` Did you mean ${nearestSignal(name.slice(0, 60))}?`;
  return `there is no such signal.${hint} The signals are ${SIGNALS.join(', ')}.`;
}

/** The signal closest to a mistyped name. Parts of names are compared too, so "auth" gives auth-surface. */
function nearestSignal(name: string): RouteSignal {
  const distanceTo = (signal: RouteSignal): number =>
    Math.min(...[signal, ...signal.split('-')].map((part) => editDistance(name, part) / part.length));
  return SIGNALS.reduce((best, signal) => (distanceTo(signal) < distanceTo(best) ? signal : best));
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, at) => at);
  for (let line = 0; line < from.length; line++) {
    const next = [line + 1];
    for (let at = 0; at < to.length; at++) {
      const replaced = (row[at] ?? 0) + (from[line] === to[at] ? 0 : 1);
      next.push(Math.min(replaced, (row[at + 1] ?? 0) + 1, (next[at] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}
