import { oneLine } from '../../model/display/format';

/** Something that goes on after a turn has ended, and may start another: a command, a monitor, a subagent, a timer. */
export interface BackgroundTask {
  id: string;
  description: string;
  /** A subagent, or a workflow of them. */
  isAgent: boolean;
  /** When a timer is due. Null for all else. */
  firesAt: number | null;
}

/** The part of a Stop hook's payload that lists them. */
export interface BackgroundPayload {
  background_tasks?: { id?: string; type?: string; description?: string }[];
  session_crons?: { id?: string; prompt?: string; loop?: boolean; next_fire_at?: number }[];
}

export function backgroundTasksIn(payload: BackgroundPayload): BackgroundTask[] {
  const running = (payload.background_tasks ?? []).map(({ id = '', type = '', description }) => ({
    id,
    description: oneLine(description ?? type),
    isAgent: /agent|workflow|teammate/.test(type),
    firesAt: null,
  }));
  // A headless Claude Code stays for a wake-up that the model has asked for, and for no other scheduled prompt.
  const wakeUps = (payload.session_crons ?? []).filter(({ loop }) => loop);
  const timers = wakeUps.map(({ id = '', prompt, next_fire_at }) => ({
    id,
    description: oneLine(prompt ?? 'a timer'),
    isAgent: false,
    firesAt: next_fire_at ?? null,
  }));
  return [...running, ...timers];
}
