// Plays the job's sessions to whichever `claude` asks, and keeps the clock.
import { setTimeout as wait } from 'node:timers/promises';
import { CHARACTERS_PER_TOKEN, charactersOf, familyOf } from '../tools/meter.mjs';
import { contentOf } from '../tools/reply.mjs';
import { conversationOf } from '../tools/request.mjs';
import { read } from '../tools/steps.mjs';
import { piecesOf } from './job.mjs';
import { unknownFiles } from './known-files.mjs';
import { sessionFor } from './sessions.mjs';
import { prose } from './text.mjs';

/** How long, in real time, the first worker of a wave waits for the others. */
const GATHERING_MS = 10_000;

const sizeOf = (step) => contentOf(step).reduce((sum, block) => sum + charactersOf(block), 0);

/**
 * The part of the real session's output that is in no file, call or answer: its thinking. It is reckoned as if
 * nothing were saved, so it is the same in every arm.
 */
function reasoningOf({ name, outputTokens, turns, answer }) {
  const tools = turns.flatMap(({ needs = [], calls = [], inRealRun = calls }) => [
    ...needs.map((need) => read(need.path ?? need)),
    ...inRealRun,
  ]);
  return prose(`reasoning ${name}`, outputTokens * CHARACTERS_PER_TOKEN - sizeOf({ text: answer, tools }));
}

/** A session's steps. Each `next` is given the request that the step answers. */
function* stepsOf(session, firstRequest) {
  let request = firstRequest;
  let reasoning = reasoningOf(session);
  // The model thinks once it has read all that it needs.
  const lastReading = session.turns.findLastIndex(({ needs }) => needs);
  for (const [index, { needs = [], calls = [] }] of session.turns.entries()) {
    const tools = [...unknownFiles(request, needs).map(read), ...calls];
    if (tools.length === 0) continue;
    const thinks = index > lastReading && reasoning !== '';
    request = yield { tools, text: thinks ? reasoning : undefined };
    if (thinks) reasoning = '';
  }
  return { text: reasoning + session.answer };
}

function refuseFailedCalls({ body }) {
  const blocks = body.messages.flatMap(({ content }) => content);
  const failed = blocks.find((block) => block.is_error);
  if (failed) throw new Error(`A tool call failed: ${JSON.stringify(failed.content)}`);
}

/**
 * `scene` is for the scripted model. `played` lists the sessions, each with its requests, and `faults` whatever
 * left the script. With `sideBySide`, a wave's workers are expected to start together.
 */
export function createPlayer(clock, { sideBySide }) {
  const playing = new Map();
  const played = [];
  const faults = [];
  const waves = new Map();

  /**
   * Holds a wave's workers until all have asked, so that the load on this machine does not decide which of them
   * finds another's cache entry. One that comes after the wait was started by another's answer, and finds it.
   */
  async function gather({ wave }) {
    if (!waves.has(wave)) {
      const group = { missing: piecesOf(wave).length };
      const complete = new Promise((resolve) => (group.release = resolve));
      group.gathered = Promise.race([complete, wait(GATHERING_MS, undefined, { ref: false })]);
      waves.set(wave, group);
    }
    const group = waves.get(wave);
    const { firstAnswer } = group;
    if (--group.missing === 0) group.release();
    await group.gathered;
    return firstAnswer;
  }

  async function begin(request) {
    const session = sessionFor(request);
    if (!session || played.some(({ name }) => name === session.name))
      throw new Error(`The job has no answer to this: ${request.last.slice(0, 1500)}`);
    const play = { ...session, requests: [], steps: stepsOf(session, request) };
    played.push(play);
    playing.set(conversationOf(request), play);
    clock.startSession(session.lane, sideBySide && session.wave ? await gather(session) : 0);
    return play;
  }

  async function answer(request) {
    refuseFailedCalls(request);
    const play = playing.get(conversationOf(request)) ?? (await begin(request));
    const { value: step, done } = play.steps.next(request);
    if (done) playing.delete(conversationOf(request));
    const times = clock.request(play.lane, {
      family: familyOf(request.model),
      tokens: sizeOf(step) / CHARACTERS_PER_TOKEN,
      calls: step.tools?.length ?? 0,
    });
    if (waves.has(play.wave)) waves.get(play.wave).firstAnswer ??= times.begins;
    play.requests.push({ body: request.body, ...times });
    return { ...step, times, again: true };
  }

  const step = (request) =>
    answer(request).catch((error) => {
      faults.push(error);
      throw error;
    });
  return { scene: { when: '', steps: [step] }, played, faults };
}
