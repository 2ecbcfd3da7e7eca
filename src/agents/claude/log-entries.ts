// Turns a line of a Claude Code transcript into entries of the log. The format is not documented, so no
// field is taken to have its usual type, and a line of an unknown kind gives nothing.
import type { LogEntry } from '../../model/log';

type Fields = Record<string, unknown>;
type Untimed = Omit<LogEntry, 'at'>;

const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});
const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** `line` is the parsed line. A subagent shows only as its call and its result. */
export function claudeEntries(line: unknown): LogEntry[] {
  const fields = fieldsOf(line);
  if (fields.isSidechain) return [];
  const at = Date.parse(stringOf(fields.timestamp)) || null;
  return entriesOf(fields)
    .filter(({ kind, text }) => kind === 'result' || text.trim() !== '')
    .map((entry) => ({ ...entry, at }));
}

function entriesOf(line: Fields): Untimed[] {
  if (line.attachment) return fromAttachment(fieldsOf(line.attachment));
  // Claude Code also keeps a copy of each request, with messages of the same shape.
  if (line.type !== undefined && line.type !== 'user' && line.type !== 'assistant') return [];
  if (line.isCompactSummary) return [{ kind: 'note', text: 'Its conversation was compacted.' }];
  // A line that was cut may have lost its `type`, which can come after the message.
  const { role, content } = fieldsOf(line.message);
  const blocks = Array.isArray(content) ? content.map(fieldsOf) : [{ type: 'text', text: content }];
  return blocks.flatMap((block): Untimed | [] => {
    if (block.type === 'tool_use') return callOf(block, stringOf(line.cwd));
    if (block.type === 'tool_result') {
      const text = textOf(block.content).replace(/<\/?tool_use_error>/g, '');
      return { kind: 'result', text, call: stringOf(block.tool_use_id), failed: block.is_error === true };
    }
    const text = textOf([block]);
    if (role !== 'assistant') return toldBy(line, text);
    return line.isApiErrorMessage ? { kind: 'note', text, failed: true } : { kind: 'said', text };
  });
}

/** The text of a message's or a result's content, which is a string or a list of blocks. */
function textOf(content: unknown): string {
  if (!Array.isArray(content)) return stringOf(content);
  const texts = content.map((block: unknown) => {
    const { type, text } = fieldsOf(block);
    return type === 'image' || type === 'document' ? `[${type}]` : stringOf(block) || stringOf(text);
  });
  return texts.filter(Boolean).join('\n');
}

function toldBy(line: Fields, text: string): Untimed | [] {
  const inTag = (name: string): string | undefined => {
    const [from, to] = [text.indexOf(`<${name}>`), text.lastIndexOf(`</${name}>`)];
    return from >= 0 && to > from ? text.slice(from + name.length + 2, to).trim() : undefined;
  };
  const feedback = 'Stop hook feedback:\n';
  if (text.startsWith(feedback)) return { kind: 'told', text: text.slice(feedback.length) };
  // What a hook wakes an idle chat with.
  const woken = /Stop hook blocking error from command[^\n]*?: /.exec(text.slice(0, 1000));
  if (woken && text.startsWith('<'))
    return {
      kind: 'told',
      text: text.slice(woken.index + woken[0].length).split('</system-reminder>')[0] ?? '',
    };
  // Claude Code's own additions, such as the text of a skill.
  if (line.isMeta && !line.hookText) return [];
  if (text.startsWith('<task-notification>')) return { kind: 'note', text: inTag('summary') ?? text };
  const command = text.startsWith('<command-') && inTag('command-name');
  return { kind: 'told', text: command ? `${command} ${inTag('command-args') ?? ''}`.trim() : text };
}

function fromAttachment(attachment: Fields): Untimed[] {
  switch (attachment.type) {
    case 'hook_additional_context':
      return [{ kind: 'told', text: textOf(attachment.content) }];
    // A prompt that came while the model was at work.
    case 'queued_command':
      return [toldBy({}, textOf(attachment.prompt))].flat();
    case 'hook_system_message':
      return [{ kind: 'note', text: textOf(attachment.content) }];
    case 'hook_stopped_continuation':
      return [{ kind: 'note', text: stringOf(attachment.message), failed: true }];
    default:
      return [];
  }
}

/** The fields that say what a call is about, the most telling first. */
const SUBJECTS = ['command', 'file_path', 'notebook_path', 'pattern', 'url', 'query', 'description', 'skill'];

function callOf(block: Fields, cwd: string): Untimed {
  const input = fieldsOf(block.input);
  const key = SUBJECTS.find((each) => stringOf(input[each]));
  const subject = stringOf(input[key ?? '']);
  const isInside =
    cwd !== '' && key !== 'command' && subject.startsWith(cwd) && /[\\/]/.test(subject.charAt(cwd.length));
  const rest = Object.entries(input)
    .filter(([name]) => name !== key)
    .map(([name, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      return `${name}:${text.includes('\n') ? '\n' : ' '}${text}`;
    });
  return {
    kind: 'call',
    text: `${key === 'command' ? 'Run' : stringOf(block.name)} ${isInside ? subject.slice(cwd.length + 1) : subject}`.trim(),
    call: stringOf(block.id),
    input: rest.join('\n') || undefined,
  };
}
