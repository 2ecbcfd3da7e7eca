import { expect, test } from 'vitest';
import { CHARACTERS_PER_TOKEN, costOf, createMeter } from '../../tools/meter.mjs';

const MINUTE = 60_000;

/** A text block of this many tokens, which is a breakpoint if it has a `ttl`. */
const block = (letter, tokens, ttl?) => ({
  type: 'text',
  text: letter.repeat(Math.round(tokens * CHARACTERS_PER_TOKEN) - 1),
  ...(ttl && { cache_control: { type: 'ephemeral', ttl } }),
});
const request = (system, content = [], more = {}) => ({
  model: 'claude-sonnet-5-6',
  system,
  messages: [{ role: 'user', content }],
  ...more,
});
const SHARED = request([block('s', 2000, '5m')]);

/** A meter as a function from a request to the tokens that it reads, writes and leaves uncached. */
function account() {
  const meter = createMeter();
  return (body, at = 0, begins = at) => {
    const { usage } = meter.bill(body, [], { at, begins });
    return [usage.cache_read_input_tokens, usage.cache_creation_input_tokens, usage.input_tokens];
  };
}

test('a prefix is written once and then read, and what follows the last breakpoint is input', () => {
  const send = account();
  expect(send(request(SHARED.system, [block('a', 30)]))).toEqual([0, 2000, 30]);
  expect(send(request(SHARED.system, [block('b', 40)]))).toEqual([2000, 0, 40]);
});

test('entries are written only at breakpoints', () => {
  const send = account();
  send(request([block('s', 2000)], [block('a', 100, '5m')]));
  expect(send(request([block('s', 2000)], [block('b', 100, '5m')]))).toEqual([0, 2100, 0]);
});

test.each([
  [19, [2000, 190, 0]],
  [20, [0, 2200, 0]],
])('an entry %i blocks before a breakpoint', (count, expected) => {
  const send = account();
  send(SHARED);
  const added = [...Array(count - 1).fill(block('a', 10)), block('a', 10, '5m')];
  expect(send(request([block('s', 2000)], added))).toEqual(expected);
});

test('another model or other tools share nothing, and another effort only the system prompt', () => {
  const send = account();
  const body = request([block('s', 5000, '5m')], [block('a', 100, '5m')]);
  send(body);
  const others = [
    { model: 'claude-opus-5-6' },
    { tools: [{ name: 'Read' }] },
    { output_config: { effort: 'low' } },
    { tools: [{ name: 'Later', defer_loading: true }] },
  ];
  expect(others.map((other) => send({ ...body, ...other })[0])).toEqual([0, 0, 5000, 5100]);
});

test('the billing header and the form of a message are no part of the prefix', () => {
  const send = account();
  const header = (version) => ({ type: 'text', text: `x-anthropic-billing-header: cc_version=${version};` });
  send(request([header('a')], [block('a', 2000, '5m')]));
  const messages = [
    { role: 'user', content: block('a', 2000).text },
    { role: 'assistant', content: [block('b', 50, '5m')] },
  ];
  expect(send(request([header('b')], [], { messages }))).toEqual([2000, 50, 0]);
});

test('a prefix below the least length is not cached', () => {
  expect(account()(request([block('s', 1000, '5m')]))).toEqual([0, 0, 1000]);
  expect(account()({ ...SHARED, model: 'claude-opus-5-6' })).toEqual([0, 0, 2000]);
});

test.each([
  ['5m', 5],
  ['1h', 60],
])('an entry for %s lasts that long from its last use', (ttl, minutes) => {
  const send = account();
  const body = request([block('s', 2000, ttl)]);
  const times = [0, minutes - 1, 2 * minutes - 2, 3 * minutes - 2, 3 * minutes];
  expect(times.map((time) => send(body, time * MINUTE)[0])).toEqual([0, 2000, 2000, 0, 2000]);
});

test('an entry can be read only once the response that wrote it has begun', () => {
  const send = account();
  expect([0, 1999, 2000].map((at) => send(SHARED, at, at + 2000)[1])).toEqual([2000, 2000, 0]);
});

test('a request with both lifetimes pays each rate for its own stretch', () => {
  const body = request([block('s', 2000, '1h')], [block('a', 1000, '5m'), block('b', 500)]);
  const { usage, cost } = createMeter().bill(body, [block('c', 100)]);
  expect(usage.cache_creation).toEqual({ ephemeral_1h_input_tokens: 2000, ephemeral_5m_input_tokens: 1000 });
  expect(cost.total * 1e6).toBeCloseTo(2000 * 4 + 1000 * 2.5 + 500 * 2 + 100 * 10);
});

// The first two are sessions of a real run. The others are what Claude Code reports for that usage.
test.each([
  ['opus', 10, 28_444, 176_507, 19_105, 0.6449934],
  ['sonnet', 10, 20_608, 168_425, 5930, 0.1585945],
  ['haiku', 1191, 0, 0, 20, 0.0001291],
  ['haiku', 0, 0, 150_000, 10_000, 0.0325],
])('the prices of %s', (model, input, written, read, output, dollars) => {
  const usage = {
    input_tokens: input,
    cache_creation_input_tokens: written,
    cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: written },
    cache_read_input_tokens: read,
    output_tokens: output,
  };
  expect(costOf(model, usage).total).toBeCloseTo(dollars, 7);
});

test('a model with no price is refused', () => {
  expect(() => account()({ ...SHARED, model: 'other' })).toThrow('no price for other');
});
