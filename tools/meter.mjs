// Bills Messages API requests as the API does, with prompt caching and list prices. The billing is simulated,
// and tokens are estimated from characters.
import { createHash } from 'node:crypto';

/** In a real run, a spec of 5,087 characters came to about 1,830 tokens. */
export const CHARACTERS_PER_TOKEN = 2.8;

/**
 * Dollars for a million tokens, as Claude Code 2.1.358 reckons them. A prefix of fewer than `leastCached` tokens
 * is not cached: those limits are the ones published for the 4.5 models.
 */
const MODELS = {
  opus: { input: 4, output: 20, read: 0.2, leastCached: 4096 },
  sonnet: { input: 2, output: 10, read: 0.1, leastCached: 1024 },
  haiku: { input: 0.1, output: 0.5, read: 0.01, leastCached: 4096, long: { above: 100_000, times: 5 } },
};

const LIFETIME_MS = { '5m': 300_000, '1h': 3_600_000 };
/** A cache write costs this many times the price of input. */
const WRITE_FACTOR = { '5m': 1.25, '1h': 2 };
/** How many blocks are searched for an entry, from a breakpoint backwards. */
const LOOKBACK_BLOCKS = 20;

/** Claude Code's first system block. It differs between sessions, and is no part of the prompt. */
const BILLING_HEADER = 'x-anthropic-billing-header:';

/** `opus` for `claude-opus-5-6`. */
export function familyOf(model) {
  const family = Object.keys(MODELS).find((name) => model.includes(name));
  if (!family) throw new Error(`The meter has no price for ${model}.`);
  return family;
}

const blocksOf = (content = []) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

const withoutMarkers = (value) =>
  JSON.stringify(value, (key, inner) => (key === 'cache_control' ? undefined : inner));

/** The characters of a content block or a tool definition that the model reads or writes. */
export function charactersOf(block) {
  if (block.type === 'text') return block.text.length;
  if (block.type === 'tool_use') return block.name.length + JSON.stringify(block.input).length;
  if (block.type !== 'tool_result') return withoutMarkers(block).length;
  return blocksOf(block.content).reduce((sum, inner) => sum + charactersOf(inner), 0);
}

const tokensOf = (block) => Math.ceil(charactersOf(block) / CHARACTERS_PER_TOKEN);

/** The prompt's blocks in the order of caching. `place` is all else that must match for a block to be the same. */
function promptBlocks({ tools = [], system, messages = [], thinking, tool_choice, output_config }) {
  const settings = [thinking, tool_choice, output_config?.effort];
  return [
    // A deferred tool enters the prompt only when the model asks for it.
    ...tools.filter((tool) => !tool.defer_loading).map((block) => ({ block, place: 'tools' })),
    ...blocksOf(system)
      .filter(({ text }) => !text.startsWith(BILLING_HEADER))
      .map((block) => ({ block, place: 'system' })),
    ...messages.flatMap(({ role, content }, index) =>
      blocksOf(content).map((block) => ({ block, place: [index, role, settings] })),
    ),
  ];
}

/** For each block, the prompt up to its end: its cache key, its tokens, and its `ttl` if it is a breakpoint. */
function prefixesOf(body) {
  const hash = createHash('sha256').update(body.model);
  let tokens = 0;
  return promptBlocks(body).map(({ block, place }, index, all) => {
    const marker = block.cache_control ?? (index === all.length - 1 ? body.cache_control : undefined);
    hash.update(withoutMarkers([place, block]));
    tokens += tokensOf(block);
    return { key: hash.copy().digest('hex'), tokens, ttl: marker && (marker.ttl ?? '5m') };
  });
}

/** The dollars that a response's `usage` comes to, by kind of token and in `total`. */
export function costOf(model, usage) {
  const { input, output, read, long } = MODELS[familyOf(model)];
  const prompt = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
  const scale = (long && prompt > long.above ? long.times : 1) / 1e6;
  const written = (ttl) => usage.cache_creation[`ephemeral_${ttl}_input_tokens`] * WRITE_FACTOR[ttl];
  const cost = {
    writes: (written('5m') + written('1h')) * input * scale,
    output: usage.output_tokens * output * scale,
    reads: usage.cache_read_input_tokens * read * scale,
    input: usage.input_tokens * input * scale,
  };
  return { ...cost, total: cost.writes + cost.output + cost.reads + cost.input };
}

/** One account's cache and bills. `now` gives the time in milliseconds, and may be a simulated clock. */
export function createMeter({ now = Date.now } = {}) {
  const entries = new Map();
  const bills = [];

  function isReadable({ key }, at) {
    const entry = entries.get(key);
    return entry !== undefined && entry.from <= at && at < entry.until;
  }

  /** Writes an entry, or starts the lifetime of a live one again. */
  function keep({ key, ttl }, at, begins) {
    const old = entries.get(key);
    const entry = old && at < old.until ? old : { ttl, from: begins, until: 0 };
    entry.from = Math.min(entry.from, begins);
    entry.until = Math.max(entry.until, begins + LIFETIME_MS[entry.ttl]);
    entries.set(key, entry);
  }

  /** Bills the request `body` that arrived `at` one time, and whose response, `content`, `begins` at another. */
  function bill(body, content, { at = now(), begins = at } = {}) {
    const prefixes = prefixesOf(body);
    const { leastCached } = MODELS[familyOf(body.model)];
    const breakpoints = prefixes.filter(({ ttl, tokens }) => ttl && tokens >= leastCached);
    const hits = breakpoints.flatMap((breakpoint) => {
      const upTo = prefixes.slice(0, prefixes.indexOf(breakpoint) + 1);
      return upTo.slice(-LOOKBACK_BLOCKS).findLast((prefix) => isReadable(prefix, at)) ?? [];
    });
    for (const prefix of [...hits, ...breakpoints]) keep(prefix, at, begins);

    // The prompt falls into four stretches: read, written for an hour, written for five minutes, and uncached.
    const longest = (some) => Math.max(0, ...some.map(({ tokens }) => tokens));
    const read = longest(hits);
    const forAnHour = Math.max(read, longest(breakpoints.filter(({ ttl }) => ttl === '1h')));
    const cached = longest(breakpoints);
    const usage = {
      input_tokens: longest(prefixes) - cached,
      cache_creation_input_tokens: cached - read,
      cache_creation: {
        ephemeral_5m_input_tokens: cached - forAnHour,
        ephemeral_1h_input_tokens: forAnHour - read,
      },
      cache_read_input_tokens: read,
      output_tokens: content.reduce((sum, block) => sum + tokensOf(block), 0),
    };
    bills.push({ body, content, at, begins, usage, cost: costOf(body.model, usage) });
    return bills.at(-1);
  }

  return { now, bill, bills, total: () => bills.reduce((sum, { cost }) => sum + cost.total, 0) };
}
