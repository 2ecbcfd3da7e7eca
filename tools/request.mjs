// Reads a Messages API request the way a test wants to ask about it.

/** Text that Claude Code puts in the user's mouth. */
const NOT_TYPED =
  /^(<task-notification>|<local-command-|\[Request interrupted|Base directory for this skill:|Stop hook feedback:)/;

const blocksOf = (content = []) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

function textOf(content) {
  const parts = blocksOf(content).map((block) => {
    if (block.type === 'tool_result') return textOf(block.content);
    if (block.type === 'tool_use') return `${block.name} ${JSON.stringify(block.input)}`;
    return block.text ?? '';
  });
  return parts.join('\n');
}

const textOfAll = (messages) => messages.map((message) => textOf(message.content)).join('\n');

function typedIn(message) {
  const texts = blocksOf(message.content)
    .map((block) => (block.text ?? '').replace(/<system-reminder>.*?<\/system-reminder>/gs, '').trim())
    .filter(Boolean);
  const commandIn = (text = '') => /<command-name>(.*?)<\/command-name>/.exec(text)?.[1];
  return texts.flatMap((text, index) => {
    const command = commandIn(text);
    if (command) return `${command} ${/<command-args>(.*)<\/command-args>/s.exec(text)?.[1] ?? ''}`.trim();
    // The block after a slash command is that command's body or output.
    return commandIn(texts[index - 1]) || NOT_TYPED.test(text) ? [] : text;
  });
}

export function readRequest(headers, body) {
  const { messages = [] } = body;
  const text = `${textOf(body.system)}\n${textOfAll(messages)}`;
  // Effort can be set for the request, or by a message from that point on.
  const effort = [body, ...messages].map((part) => part.output_config?.effort).findLast(Boolean);
  return {
    scene: null,
    model: body.model,
    effort: effort ?? null,
    typed: messages
      .filter((message) => message.role === 'user')
      .flatMap(typedIn)
      .join('\n'),
    text,
    last: textOfAll(messages.slice(messages.findLastIndex((message) => message.role === 'assistant') + 1)),
    cwd: [...text.matchAll(/Primary working directory: (.+)/g)].at(-1)?.[1] ?? null,
    headers,
    body,
  };
}

/** A subagent shares its parent's session id, and a resumed session keeps its own. */
export const conversationOf = ({ headers }) =>
  `${headers['x-claude-code-session-id']}/${headers['x-claude-code-agent-id'] ?? 'main'}`;
