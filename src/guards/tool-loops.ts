import type { Config } from '../model/config';

/** One tool call, by digests of what was asked and what came back. */
export interface ToolCallDigest {
  call: string;
  result: string;
}

/** The result of a call that was refused as part of a loop. */
export const LOOPING = 'loop';
/** How many calls the guard needs to remember. */
export const TOOL_CALLS_KEPT = 150;
const LONGEST_CYCLE = 6;
const MOST_REFUSALS = 3;

/** They change from call to call without changing what it does. */
const INCIDENTAL = new Set(['description', 'timeout']);

/** Loading a cryptographic digest would take longer than all else in a hook call, and a collision here costs nothing. */
function hashOf(text: string): string {
  let [low, high] = [1, 1];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high, 65_599) + text.charCodeAt(at);
  }
  return [low, high].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

export function callOf(tool: string, input: unknown): string {
  const sorted = (_: string, value: unknown): unknown => {
    if (typeof value === 'string') return value.trim();
    if (typeof value !== 'object' || !value || Array.isArray(value)) return value;
    return Object.fromEntries(
      Object.entries(value)
        .filter(([key]) => !INCIDENTAL.has(key))
        .sort(([a], [b]) => (a < b ? -1 : 1)),
    );
  };
  return hashOf(`${tool} ${JSON.stringify(input, sorted)}`);
}

/** A test run that fails the same way takes a different time each run. Counts and percentages do show progress. */
export function resultOf(output: string): string {
  const clocks =
    /\b\d\d?:\d\d:\d\d(\.\d+)?|T\d\d:\d\d:\d\d[\d.]*|\b\d{1,9}(\.\d{1,9})? ?(ms|s|secs?|seconds)\b|(duration|elapsed)\w{0,8}\W{1,4}[\d.]+/gi;
  return hashOf(output.replace(clocks, ''));
}

export interface Loop {
  level: 'warn' | 'refuse' | 'fail';
  text: string;
}

/** Whether `call` would go on with a cycle of calls whose results do not change. */
export function judgeLoop(
  toolCalls: ToolCallDigest[],
  call: string,
  limits: Pick<Config, 'loopWarnAfter' | 'loopRefuseAfter'>,
): Loop | null {
  const done = toolCalls.filter(({ result }) => result !== LOOPING);
  for (let period = 1; period <= LONGEST_CYCLE; period++) {
    const length = repeating(done, period);
    if (length < period * 2 || !done.slice(-period).some((toolCall) => toolCall.call === call)) continue;
    const what = period === 1 ? 'the same call' : `the same ${period} calls in turn`;
    const said = `You have made ${what} for ${length} calls, and the results have not changed.`;
    if (length >= Math.max(limits.loopRefuseAfter, period * 3)) {
      const level = toolCalls.length - done.length >= MOST_REFUSALS ? 'fail' : 'refuse';
      return {
        level,
        text: `${said} It is refused. Take another approach, or stop and say what is in the way.`,
      };
    }
    if (length >= limits.loopWarnAfter)
      return { level: 'warn', text: `${said} Change your approach: Brigade will soon refuse them.` };
  }
  return null;
}

/** How many of the last calls repeat with this period. */
function repeating(toolCalls: ToolCallDigest[], period: number): number {
  let at = toolCalls.length - 1;
  while (
    at >= period &&
    toolCalls[at]?.call === toolCalls[at - period]?.call &&
    toolCalls[at]?.result === toolCalls[at - period]?.result
  )
    at--;
  return Math.min(toolCalls.length, toolCalls.length - 1 - at + period);
}
