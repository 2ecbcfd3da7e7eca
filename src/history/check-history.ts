// What the journal says of the checks that belong to no single piece.
import type { Baseline, CheckRun, JournalEvent, WaveFindings } from '../model/events';
import { isBlockingFailure } from '../model/queries';
import { PROOF } from '../model/task-id';

export interface WaveHistory {
  checks: CheckRun[];
  /** The commands that were to run. If setup failed, they have no results in `checks`. */
  commands: string[] | null;
  findings: WaveFindings;
  checkedAt: number;
  /** When each of its failing rounds ended. */
  failedAt: number[];
}

export interface CheckHistory {
  baseline: (Baseline & { at: number }) | null;
  /** The project checks that fail without the job's work, as far as is known. */
  red: Map<string, CheckRun>;
  /** Check results that can be reused, keyed by `evidenceKey`. */
  evidence: Map<string, { run: CheckRun; fresh: boolean }>;
  waves: Map<number, WaveHistory>;
}

export const NO_FINDINGS: WaveFindings = {
  doubts: [],
  remarks: [],
  culprits: [],
  ignored: [],
  uncommitted: [],
  conflicts: [],
  commit: null,
};

export const UNCHECKED: WaveHistory = {
  checks: [],
  commands: null,
  findings: NO_FINDINGS,
  checkedAt: 0,
  failedAt: [],
};

export const evidenceKey = (tree: string, command: string): string => `${tree} ${command}`;

export const projectChecksOf = ({ baseline }: CheckHistory): string[] =>
  baseline?.runs.map(({ command }) => command) ?? [];

export function applyToChecks(history: CheckHistory, event: JournalEvent): void {
  const { baseline, waves } = history;
  const changeWave = (number: number, change: Partial<WaveHistory>): unknown =>
    waves.set(number, { ...(waves.get(number) ?? UNCHECKED), ...change });
  switch (event.type) {
    case 'baseline': {
      const turnedGreen = projectChecksOf(history).filter((command) => !history.red.has(command));
      const red = event.baseline.runs.filter(
        ({ command, exit }) => exit !== 0 && !turnedGreen.includes(command),
      );
      history.red = new Map(red.map((run) => [run.command, run]));
      history.baseline = { ...event.baseline, at: event.at };
      break;
    }
    case 'worktrees-failed':
      if (baseline) baseline.noWorktrees = event.reason;
      break;
    case 'evidence':
      for (const run of event.runs) {
        const key = evidenceKey(event.tree, run.command);
        if (event.fresh || !history.evidence.has(key)) history.evidence.set(key, { run, fresh: event.fresh });
      }
      break;
    case 'wave-checked': {
      const { checks, commands = null, at } = event;
      const { doubts, remarks, weakened, culprits, ignored, uncommitted, conflicts, commit } = {
        ...NO_FINDINGS,
        ...event,
      };
      const failedAt = [
        ...(waves.get(event.wave)?.failedAt ?? []),
        ...(checks.some(isBlockingFailure) ? [at] : []),
      ];
      const findings = { doubts, remarks, weakened, culprits, ignored, uncommitted, conflicts, commit };
      changeWave(event.wave, { checks, commands, findings, checkedAt: at, failedAt });
      for (const run of checks) {
        if (run.alreadyRed) history.red.set(run.command, run);
        // A new failure in the proof alone leaves the check excused: a fix works among the user's uncommitted
        // files, where it may still fail as before.
        else if (run.exit === 0 || (run.alreadyRed === false && event.wave !== PROOF))
          history.red.delete(run.command);
      }
      break;
    }
    case 'proof-carried':
      changeWave(PROOF, { findings: { ...(waves.get(PROOF) ?? UNCHECKED).findings, commit: event.commit } });
      break;
    default:
      break;
  }
}
