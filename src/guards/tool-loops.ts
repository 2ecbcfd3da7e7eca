// Detects a worker that repeats the same tool calls and gets the same results.
import type { Config } from '../model/config';

/** One tool call, as hashes of its input and its output. */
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

/** Input fields that vary from call to call without changing what the call does. */
const IGNORED_INPUT_KEYS = new Set(['description', 'timeout']);

/** A cheap 64-bit hash. Loading `node:crypto` would dominate a hook call, and collisions are harmless. */
function hashOf(text: string): string {
  let [low, high] = [1, 1];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high, 65_599) + text.charCodeAt(at);
  }
  return [low, high].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

/** Hashes a tool call, ignoring the order of keys and the whitespace around strings. */
export function hashToolCall(tool: string, input: unknown): string {
  const sorted = (_: string, value: unknown): unknown => {
    if (typeof value === 'string') return value.trim();
    if (typeof value !== 'object' || !value || Array.isArray(value)) return value;
    return Object.fromEntries(
      Object.entries(value)
        .filter(([key]) => !IGNORED_INPUT_KEYS.has(key))
        .sort(([a], [b]) => (a < b ? -1 : 1)),
    );
  };
  return hashOf(`${tool} ${JSON.stringify(input, sorted)}`);
}

/**
 * Hashes a tool's output without clock times and durations, which differ even if a test fails the same way.
 * Other numbers stay, since counts and percentages show progress.
 */
export function hashToolResult(output: string): string {
  const clocks =
    /\b\d\d?:\d\d:\d\d(\.\d+)?|T\d\d:\d\d:\d\d[\d.]*|\b\d{1,9}(\.\d{1,9})? ?(ms|s|secs?|seconds)\b|(duration|elapsed)\w{0,8}\W{1,4}[\d.]+/gi;
  return hashOf(output.replace(clocks, ''));
}

export interface Loop {
  level: 'warn' | 'refuse' | 'fail';
  text: string;
}

/** The warning or refusal for a `call` that continues a cycle of calls with unchanged results. Else null. */
export function judgeLoop(
  toolCalls: ToolCallDigest[],
  call: string,
  limits: Pick<Config, 'loopWarnAfter' | 'loopRefuseAfter'>,
): Loop | null {
  const done = toolCalls.filter(({ result }) => result !== LOOPING);
  for (let period = 1; period <= LONGEST_CYCLE; period++) {
    const length = repeatedCallCount(done, period);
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
function repeatedCallCount(toolCalls: ToolCallDigest[], period: number): number {
  let at = toolCalls.length - 1;
  while (
    at >= period &&
    toolCalls[at]?.call === toolCalls[at - period]?.call &&
    toolCalls[at]?.result === toolCalls[at - period]?.result
  )
    at--;
  return Math.min(toolCalls.length, toolCalls.length - 1 - at + period);
}
