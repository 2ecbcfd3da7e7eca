// How long a headless session's prompt cache is to last, and when a warm one is worth going on from.
import type { CacheLifetime } from '../agents/claude/headless';
import type { SessionHistory } from '../history/session-history';
import type { Role } from '../model/events';
import { tasksOf, wavesAndProof } from '../model/queries';
import type { State } from '../model/state';

const LIFETIME_MS: Record<CacheLifetime, number> = { '5m': 300_000, '1h': 3_600_000 };
/** The model's own thinking and writing count against a lifetime too. */
const USABLE_SHARE = 0.6;

/**
 * The hour costs 60% more to write. That pays only where a session is likely to be silent for five minutes,
 * because it runs slow checks. For the planner, a cold start after a long wave costs less than the hour.
 */
export function cacheLifetimeFor(state: State, role: Role): CacheLifetime {
  if (role === 'planner' || role === 'adviser') return '5m';
  const timed = [
    state.project.before ?? [],
    ...[...tasksOf(state), ...wavesAndProof(state)].map(({ checkRuns }) => checkRuns),
  ];
  const isSlow = timed.flat().some(({ ms }) => ms > USABLE_SHARE * LIFETIME_MS['5m']);
  return isSlow ? '1h' : '5m';
}

/**
 * A cold start writes about 10,000 more tokens to the cache, at 1.25 times the input price. Going on reads the
 * whole conversation about six times, at a twentieth of it. They cost about the same at this size.
 */
const MOST_TOKENS_TO_GO_ON = 40_000;

/** Whether going on with a planner's conversation costs less than a new one. */
export function isCheaperToGoOn(last: SessionHistory, lifetime: CacheLifetime, now: number): boolean {
  const isWarm = now - last.heardAt < LIFETIME_MS[lifetime] - 30_000;
  return last.mode === 'headless' && isWarm && (last.context?.tokens ?? 0) < MOST_TOKENS_TO_GO_ON;
}
