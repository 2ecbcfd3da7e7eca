// Replays the job in one arm, in a sandbox of its own, and adds up the meter's bills.
import { createMeter, familyOf } from '../tools/meter.mjs';
import { sandbox } from '../tools/sandbox.mjs';
import { say } from '../tools/steps.mjs';
import { createClock } from './clock.mjs';
import { compareFirstRequests, MEASURED } from './first-request.mjs';
import { PIECES, PROJECT } from './job.mjs';
import { plainClaude, sentenceFor } from './plain-claude.mjs';
import { createPlayer } from './player.mjs';
import { REAL_SESSIONS } from './real-run.mjs';

export const sum = (items, pick) => items.reduce((total, item) => total + pick(item), 0);

const costsOf = (bills) =>
  Object.fromEntries(
    ['total', 'writes', 'output', 'reads', 'input'].map((kind) => [
      kind,
      sum(bills, ({ cost }) => cost[kind]),
    ]),
  );

/**
 * Puts plain Claude Code's tools and system prompt in the cache, where the real run's first sessions found them.
 * Returns the request of a plain sonnet worker.
 */
async function warmUp(box) {
  const prompt = sentenceFor('piece 00', MEASURED.prompt);
  box.model.add({ when: prompt, steps: [say('Ready.')] });
  for (const model of ['opus', 'sonnet']) await plainClaude(box, model, prompt);
  return box.model.requests.at(-1).body;
}

/** What the same requests would have cost if the cache had been empty at the start. */
function coldCost(bills) {
  const meter = createMeter();
  for (const { body, content, at, begins } of bills) meter.bill(body, content, { at, begins });
  return meter.total();
}

function summaryOf({ name, role, requests }, allBills) {
  const bills = allBills.filter((bill) => requests.some(({ body }) => body === bill.body));
  return {
    name,
    role,
    model: familyOf(bills[0].body.model),
    requests: bills.length,
    seconds: (requests.at(-1).ends - requests[0].at) / 1000,
    tokens: {
      output: sum(bills, ({ usage }) => usage.output_tokens),
      written: sum(bills, ({ usage }) => usage.cache_creation_input_tokens),
      writtenFor5m: sum(bills, ({ usage }) => usage.cache_creation.ephemeral_5m_input_tokens),
      read: sum(bills, ({ usage }) => usage.cache_read_input_tokens),
      input: sum(bills, ({ usage }) => usage.input_tokens),
    },
    cost: costsOf(bills),
  };
}

/** Requests without tools, such as for a title, as one more session. */
function sideRequests(bills) {
  const requests = bills
    .filter(({ body }) => !body.tools?.length)
    .map(({ body }) => ({ body, at: 0, ends: 0 }));
  return requests.length > 0 ? [{ name: 'side requests', role: 'side requests', requests }] : [];
}

/** A run that left out a session would look cheap. */
function refuseIfIncomplete(played) {
  const names = played.map(({ name }) => name);
  const missing = Object.keys(REAL_SESSIONS).filter(
    (name) => name !== 'one session' && !names.includes(name),
  );
  if (missing.length > 0 && !names.includes('one session'))
    throw new Error(`These sessions never ran: ${missing.join(', ')}.`);
}

export async function replay(arm, options) {
  let clock;
  const meter = createMeter({ now: () => clock.now() });
  const box = await sandbox({ files: PROJECT, subscriber: true, meter });
  const interrupt = () => box.close().finally(() => process.exit(130));
  process.once('SIGINT', interrupt);
  try {
    clock = createClock({ home: box.home, pieces: PIECES.length, slow: options.slow });
    const plainRequest = await warmUp(box);
    meter.bills.length = 0;

    const { scene, played, faults } = createPlayer(clock, arm);
    box.model.add(scene);
    const began = Date.now();
    await arm.run(box, options).catch((error) => faults.push(error));
    if (faults.length > 0) throw faults[0];
    refuseIfIncomplete(played);

    const worker = played.find(({ name }) => name === `piece ${MEASURED.id}`);
    return {
      cost: costsOf(meter.bills),
      coldCost: coldCost(meter.bills),
      seconds: clock.now() / 1000,
      realSeconds: (Date.now() - began) / 1000,
      checks: clock.spentOn('check'),
      setups: clock.spentOn('setup'),
      sessions: [...played, ...sideRequests(meter.bills)].map((each) => summaryOf(each, meter.bills)),
      firstRequest: worker && compareFirstRequests(plainRequest, worker.requests[0].body),
    };
  } finally {
    process.off('SIGINT', interrupt);
    await box.close();
  }
}
