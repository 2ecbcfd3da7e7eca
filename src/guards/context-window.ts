import type { Config } from '../model/config';
import type { Context } from '../model/events';

/** Whether it is time for a fresh session. */
export function isContextFull(
  { tokens, window }: Context,
  limits: Pick<Config, 'handoffPercent' | 'handoffTokens'>,
): boolean {
  return tokens >= Math.min(limits.handoffTokens, (window * limits.handoffPercent) / 100);
}
