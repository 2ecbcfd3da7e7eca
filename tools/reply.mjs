// Puts one step on the wire as the Messages API would answer it.
import { randomUUID } from 'node:crypto';

const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export function sendJson(response, status, value, headers) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(value));
}

export function sendError(response, { status, type = 'api_error', message = 'Scripted error', headers }) {
  sendJson(response, status, { type: 'error', error: { type, message } }, headers);
}

/** The content blocks of a step's answer. */
export function contentOf(step) {
  const calls = (step.tools ?? (step.tool ? [step] : [])).map(({ tool, input }) => ({
    type: 'tool_use',
    id: newId('toolu'),
    name: tool,
    input,
  }));
  return step.text === undefined ? calls : [{ type: 'text', text: step.text }, ...calls];
}

export function sendMessage(response, body, step) {
  const content = contentOf(step);
  const calls = content.filter(({ type }) => type === 'tool_use');
  const message = {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: body.model,
    content,
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: 1000, output_tokens: 50, ...step.usage },
  };
  const safety = body.safeguards ? { safeguard_results: safetyCheck(calls, step.flagged) } : {};
  if (!body.stream) return sendJson(response, 200, { ...message, ...safety }, step.headers);

  response.writeHead(200, { 'content-type': 'text/event-stream', ...step.headers });
  for (const event of eventsOf(message, safety)) {
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}

/** Auto mode refuses any call that the server has not judged. */
function safetyCheck(calls, flagged) {
  const verdict = { type: 'evaluated', outcome: flagged ? 'flagged' : 'not_flagged' };
  const verdicts = Object.fromEntries(calls.map((call) => [call.id, verdict]));
  return [{ type: 'dangerous_tool_use', status: { type: 'available', tool_uses: verdicts } }];
}

function* eventsOf(message, safety) {
  yield { type: 'message_start', message: { ...message, content: [], stop_reason: null } };
  for (const [index, block] of message.content.entries()) {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    yield { type: 'content_block_start', index, content_block: { ...block, ...empty } };
    yield { type: 'content_block_delta', index, delta };
    yield { type: 'content_block_stop', index };
  }
  yield {
    type: 'message_delta',
    delta: { stop_reason: message.stop_reason, stop_sequence: null, ...safety },
    usage: { output_tokens: message.usage.output_tokens },
  };
  yield { type: 'message_stop' };
}
