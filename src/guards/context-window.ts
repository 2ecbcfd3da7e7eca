import type { Config } from '../model/config';
import type { Context } from '../model/events';

/** Whether a session's context is so full that its work should be handed to a fresh session. */
export function isContextFull(
  { tokens, window }: Context,
  limits: Pick<Config, 'handoffPercent' | 'handoffTokens'>,
): boolean {
  return tokens >= Math.min(limits.handoffTokens, (window * limits.handoffPercent) / 100);
}
