import { oneLine } from '../../model/display/format';

/** A command, monitor, subagent or timer that goes on after a turn has ended, and may start another turn. */
export interface BackgroundTask {
  id: string;
  description: string;
  /** True for a subagent, a teammate or a workflow of subagents. */
  isAgent: boolean;
  /** When a timer is due. Null for any other kind of task. */
  firesAt: number | null;
}

/** The part of a Stop hook's payload that lists background tasks and scheduled prompts. */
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
  // Only wake-ups that the model asked for (`loop`) count: a headless Claude Code waits for no other timer.
  const wakeUps = (payload.session_crons ?? []).filter(({ loop }) => loop);
  const timers = wakeUps.map(({ id = '', prompt, next_fire_at }) => ({
    id,
    description: oneLine(prompt ?? 'a timer'),
    isAgent: false,
    firesAt: next_fire_at ?? null,
  }));
  return [...running, ...timers];
}
