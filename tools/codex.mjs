// The scripted model as Codex talks to it: the Responses API. Its steps are `say`, `bash` and errors.
import { randomUUID } from 'node:crypto';

const textOf = (item) =>
  typeof item.output === 'string'
    ? item.output
    : (item.content ?? []).map((part) => part.text ?? '').join('\n');

export function readCodexRequest(headers, body) {
  const typed = body.input
    .filter((item) => item.role === 'user')
    .map(textOf)
    .join('\n');
  return {
    scene: null,
    model: 'codex',
    effort: body.reasoning?.effort ?? null,
    typed,
    text: body.input.map(textOf).join('\n'),
    last: textOf(body.input.at(-1)),
    cwd: /<cwd>(.*?)<\/cwd>/.exec(typed)?.[1] ?? null,
    headers: { ...headers, 'x-claude-code-session-id': headers['thread-id'] },
    body,
  };
}

export function sendCodexResponse(response, step) {
  const id = randomUUID();
  const item = step.tool
    ? {
        type: 'function_call',
        call_id: id,
        name: 'exec_command',
        arguments: JSON.stringify({ cmd: step.input.command }),
      }
    : {
        type: 'message',
        role: 'assistant',
        id: `msg_${id}`,
        content: [{ type: 'output_text', text: step.text }],
      };
  const usage = { input_tokens: 1000, output_tokens: 50, total_tokens: 1050 };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ]) {
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}
