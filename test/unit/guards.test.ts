import { describe, expect, test } from 'vitest';
import { classify } from '../../src/agents/claude/api-failures';
import { isContextFull } from '../../src/guards/context-window';
import { recoveryFor, cooldownsAfter } from '../../src/rules/retry-policy';
import { hashToolCall, judgeLoop, LOOPING, hashToolResult } from '../../src/guards/tool-loops';
import { configSchema } from '../../src/model/config';
import { readAdvice } from '../../src/text/adviser-prompt';

const config = configSchema.parse({});

describe('loops', () => {
  /** The number of the first call at each level. */
  function play(calls) {
    const deeds = [];
    const first = {};
    calls.forEach(([call, result], index) => {
      const level = judgeLoop(deeds, hashToolCall('Bash', call), config)?.level;
      if (level) first[level] ??= index + 1;
      deeds.push({
        call: hashToolCall('Bash', call),
        result: level && level !== 'warn' ? LOOPING : hashToolResult(result),
      });
    });
    return first;
  }
  const sixty = (make) => Array.from({ length: 60 }, (_, index) => make(index));

  test.each([1, 2, 3, 4, 5, 6])('a cycle of %i is refused by the 20th call, and for good', (period) => {
    const { warn, refuse, fail } = play(sixty((index) => [{ command: `step ${index % period}` }, 'same']));
    expect(warn).toBeLessThan(refuse);
    expect(refuse).toBeLessThanOrEqual(20);
    expect(fail).toBe(refuse + 3);
  });

  test('neither the order of arguments, a description nor a timing hides one', () => {
    const call = (index) => (index % 2 ? { a: 1, b: 2, description: `try ${index}` } : { b: 2, a: 1 });
    expect(
      play(sixty((index) => [call(index), `1 failed in 0.${index}s at 10:00:${10 + (index % 50)}`])).refuse,
    ).toBe(17);
  });

  test.each([
    ['distinct reads', (index) => [{ file: index }, 'same']],
    [
      'a test between edits',
      (index) => (index % 2 ? [{ command: 'test' }, 'failed'] : [{ edit: index }, 'ok']),
    ],
    ['polling that shows progress', (index) => [{ command: 'status' }, `${index}% built`]],
    ['short bursts of retries', (index) => [{ command: `try ${Math.floor(index / 5)}` }, 'busy']],
  ])('%s are left alone', (_, make) => expect(play(sixty(make))).toEqual({}));
});

describe('failures', () => {
  const cuts = (kind, amount, more = {}) =>
    Array.from({ length: amount }, (_, index) => ({
      kind,
      at: 1000 * index + 250,
      model: 'sonnet',
      message: '',
      ...more,
    }));
  const recover = (own, more = {}) =>
    recoveryFor({
      model: 'sonnet',
      interruptions: own,
      cooldowns: cooldownsAfter(own),
      now: 20_000,
      ...more,
    });

  test.each([
    [{ error: 'rate_limit', message: 'API Error: Request rejected (429)' }, 'rate-limit'],
    [{ error: 'rate_limit', message: "You've hit your weekly limit" }, 'plan-limit'],
    [{ error: 'server_error', message: 'API Error: Repeated 529 Overloaded errors' }, 'overloaded'],
    [{ error: 'server_error', message: 'Request timed out.' }, 'timeout'],
    [{ error: 'unknown', status: 400, message: 'API Error: 400 rate limit, billing, 529' }, 'unknown'],
  ])('%j is %s', (error, kind) => expect(classify(error).kind).toBe(kind));

  test('the wait doubles, is jittered, and honours a reset', () => {
    const wait = (own) => recover(own).at - own.at(-1).at;
    expect([1, 2, 3].map((amount) => wait(cuts('overloaded', amount)))).toEqual([1250, 2500, 5000]);
    expect(wait(cuts('overloaded', 1, { at: 900 }))).toBe(1900);
    expect(recover(cuts('plan-limit', 1, { resetsAt: 9e6 })).at).toBeGreaterThan(9e6);
  });

  test("the agent's own retries count", () => {
    expect(recover(cuts('timeout', 2)).model).toBe('sonnet');
    expect(recover(cuts('timeout', 2, { retried: 10 })).model).toBe('opus');
  });

  test('a model rests for other tasks too, and comes back', () => {
    const cooldowns = cooldownsAfter(cuts('overloaded', 4));
    expect([20_000, 400_000].map((now) => recover([], { cooldowns, now }).model)).toEqual(['opus', 'sonnet']);
    expect(recover([], { cooldowns, model: 'haiku', fallbackModels: [] })).toMatchObject({
      model: 'haiku',
      at: 0,
    });
  });

  test('with nothing to stand in, an outage is waited out a bounded number of times', () => {
    expect(recover(cuts('overloaded', 4), { fallbackModels: [] })).toMatchObject({
      model: 'sonnet',
      at: 303_250,
    });
    expect(recover(cuts('overloaded', 16), { fallbackModels: [] })).toHaveProperty('kind', 'give-up');
    expect(recover(cuts('effort', 2))).toHaveProperty('kind', 'give-up');
  });
});

test("an adviser's answer is read through its Markdown, and anything else defers", () => {
  expect(
    readAdvice('So:\r\n**ANSWER:** Use UTC.\r\n- **Reason**: plan.md\r\nGRANT: `a.ts`, b.ts\r\nDEFER: none'),
  ).toEqual({ kind: 'answer', answer: 'Use UTC.', reason: 'plan.md', grant: ['a.ts', 'b.ts'] });
  for (const text of ['Use UTC.', 'ANSWER: Yes\nDEFER: It costs money.'])
    expect(readAdvice(text)).toHaveProperty('kind', 'defer');
});

test('a handoff is due at either limit, however small or full the window', () => {
  const full = (tokens, window) => isContextFull({ tokens, window }, config);
  expect([full(193_000, 200_000), full(23_000, 32_000), full(300_000, 1e6), full(139_000, 200_000)]).toEqual([
    true,
    true,
    true,
    false,
  ]);
});
