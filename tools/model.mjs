// A scripted model on loopback, for the real `claude` to talk to.
import { readCodexRequest, sendCodexResponse } from './codex.mjs';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as wait } from 'node:timers/promises';
import { createMeter } from './meter.mjs';
import { contentOf, sendError, sendJson, sendMessage } from './reply.mjs';
import { conversationOf, readRequest } from './request.mjs';
import { say } from './steps.mjs';

export * from './steps.mjs';

/**
 * A scene is `{ when, model?, steps }`. A conversation takes the first scene not yet taken whose `when` is in
 * what the user typed, or else the last such scene afresh, and then gets one step for each request.
 *
 * A step is `{ text }`, `{ tool, input }`, `{ tools }`, `{ status, type, message }` or `{ hang: true }`, with
 * optional `text`, `delay`, `usage`, `headers`, `flagged` and `again` (it comes next too); or an async function from the request to a step.
 *
 * With `meter` (true, or one from `createMeter`), each answer's usage is what the API would bill, and a step's
 * `usage` is ignored. A step's `times`, `{ at, begins }`, then stand in for those of the meter's clock.
 */
export async function startModel(scenes = [], options = {}) {
  const meter = options.meter === true ? createMeter() : options.meter || null;
  const script = scenes.map((scene) => ({ scene, taken: false }));
  const conversations = new Map();
  const requests = [];

  function takeScene({ typed, model }) {
    const matches = script.filter(
      ({ scene }) => typed.includes(scene.when) && model.includes(scene.model ?? ''),
    );
    const match = matches.find(({ taken }) => !taken) ?? matches.at(-1);
    if (!match) return undefined;
    match.taken = true;
    return { when: match.scene.when, steps: [...match.scene.steps] };
  }

  async function nextStep(request) {
    const key = conversationOf(request);
    const playing = conversations.get(key) ?? takeScene(request);
    conversations.set(key, playing);
    request.scene = playing?.when ?? null;
    request.at = Date.now();
    requests.push(request);
    const next = playing?.steps.shift() ?? say('Nothing more is scripted.');
    const step = typeof next === 'function' ? await next(request) : next;
    if (step.again) playing.steps.unshift(next);
    return step;
  }

  async function answer(incoming, response) {
    const [path] = incoming.url.split('?');
    if (path === '/v1/messages/count_tokens') return sendJson(response, 200, { input_tokens: 1000 });
    if (path === '/v1/responses') {
      const step = await nextStep(readCodexRequest(incoming.headers, await json(incoming)));
      return step.status ? sendError(response, step) : sendCodexResponse(response, step);
    }
    if (path !== '/v1/messages') return sendError(response, { status: 404, type: 'not_found_error' });

    const body = await json(incoming);
    const at = meter?.now();
    // Titles and probes come without tools, and are no part of the story.
    const step = body.tools?.length ? await nextStep(readRequest(incoming.headers, body)) : say('Scripted');
    if (step.delay) await wait(step.delay, undefined, { ref: false });
    if (step.hang) return;
    if (step.status) return sendError(response, step);
    const bill = meter?.bill(body, contentOf(step), step.times ?? { at, begins: meter.now() });
    sendMessage(response, body, bill ? { ...step, usage: bill.usage } : step);
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => {
      // Claude Code does not retry a 400, so a broken step fails its test at once.
      const message = `The scripted step failed: ${error.stack}`;
      if (response.headersSent) response.destroy();
      else sendError(response, { status: 400, type: 'invalid_request_error', message });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    meter,
    add(...more) {
      script.push(...more.map((scene) => ({ scene, taken: false })));
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
