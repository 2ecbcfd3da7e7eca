import { sessionCost, sessionCostIn } from '../../agents/claude/cost';
import { tailOf } from '../../io/store/session-files';
import type { AgentRequest, SessionHost } from './agent-driver';

/** How long after a line of output the transcript is read. Claude Code writes to it with a short delay. */
const COUNT_AFTER_MS = 1500;

export interface CostCounter {
  /** Call it for each line of output, with Claude Code's own total if the line has that. */
  heard(reported: number | null): void;
  close(): void;
}

/** Journals a headless session's cost as it grows. */
export function costCounter({ session, costBase }: AgentRequest, host: SessionHost): CostCounter {
  let timer: NodeJS.Timeout | undefined;
  let transcript: string | undefined;
  let noted = costBase.spent;
  /** Claude Code's own figure, until it makes another call. */
  let exact: number | null = null;
  const note = (cost: number): void => host.note({ type: 'spent', session, cost: (noted = cost) });
  const counted = (): number => {
    transcript ??= host.session()?.chat?.transcript;
    return transcript ? sessionCostIn(tailOf(transcript, Infinity), costBase) : noted;
  };
  const count = (): void => {
    timer = undefined;
    try {
      const cost = exact ?? counted();
      if (cost > noted) note(cost);
    } catch {
      // A fault that lasts, such as a full disk, is met again when the session ends.
    }
  };
  return {
    heard(reported) {
      timer ??= setTimeout(count, COUNT_AFTER_MS);
      exact = reported === null ? null : sessionCost(reported, costBase);
      if (exact) note(exact);
    },
    close() {
      clearTimeout(timer);
      // Noted in any case, since the session's last hook has noted an estimate.
      const cost = exact ?? counted();
      if (cost > 0) note(cost);
    },
  };
}
