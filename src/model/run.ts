import { Refusal } from './refusal';

export const PERMISSION_MODES = ['auto', 'acceptEdits', 'manual', 'dontAsk', 'bypassPermissions'] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

/** What the person agreed to on a run's first screen. No file of the repository sets any of it. */
export interface RunOptions {
  workers: number;
  /** Dollars at list price. */
  budget: number | null;
  until: number | null;
  permissionMode: PermissionMode;
  host: 'headless' | 'tmux';
  codex: boolean;
  /** The user's own setting of where Claude Code is. */
  claude?: string;
}

export const USUAL_RUN: RunOptions = {
  workers: 3,
  budget: null,
  until: null,
  permissionMode: 'auto',
  host: 'headless',
  codex: false,
};
export const MOST_WORKERS = 16;

export interface Wait {
  from: number;
  until: number;
  reason: string;
}

/** The latest unattended run. */
export interface Run {
  /** `dead` is a supervisor that was killed: it never said that it had ended. */
  status: 'running' | 'paused' | 'stopping' | 'ended' | 'dead';
  options: RunOptions;
  branch: string;
  startedAt: number;
  endedAt: number | null;
  /** What the job had cost when it began. */
  costBefore: number;
  /** Why it ended short of the job's end. */
  reason: string;
  /** What the person should know while it runs, such as that the machine may sleep. */
  notes: string[];
  /** What went wrong beside the work. */
  mishaps: string[];
  waits: Wait[];
}

export const isLive = (run: Run | null): boolean =>
  run !== null && run.status !== 'ended' && run.status !== 'dead';

export interface Decision {
  at: number;
  task: string;
  question: string;
  answer: string;
  reason: string;
}

/** The screen before a run: each thing that the person agrees to, with anything worrying marked. */
export interface Term {
  name: string;
  lines: string[];
  warning?: boolean;
}

/** One line of Doctor's. */
export interface Finding {
  name: string;
  /** `optional` is something absent that nothing needs. */
  level: 'ok' | 'optional' | 'warning' | 'error';
  text: string;
  fix?: string;
}

/** "07:00" is the next such time; "90m" and "8h" count from now; a date and time is itself. */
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
