// Lines in the shapes that Claude Code writes to a transcript.
const timestamp = '2027-01-02T16:13:10.000Z';
const line = (fields) => `${JSON.stringify({ isSidechain: false, ...fields, timestamp, cwd: '/work' })}\n`;

export const userLine = (content, more = {}) =>
  line({ type: 'user', message: { role: 'user', content }, ...more });
const assistantLine = (block) =>
  line({ message: { type: 'message', role: 'assistant', content: [block] }, type: 'assistant' });
export const saidLine = (text) => assistantLine({ type: 'text', text });
export const callLine = (id, name, input) => assistantLine({ type: 'tool_use', id, name, input });
export const resultLine = (id, content) => userLine([{ tool_use_id: id, type: 'tool_result', content }]);
export const attachmentLine = (attachment) => line({ attachment, type: 'attachment' });

/** About this many bytes of steps, each a remark, a call and a result of 5 kB. */
export function longTranscript(bytes) {
  const output = 'a line of the output of a command, café\n'.repeat(120);
  const step = (at) =>
    saidLine(`Step ${at}.`) +
    callLine(`t${at}`, 'Bash', { command: `make ${at}` }) +
    resultLine(`t${at}`, output);
  return Array.from({ length: Math.ceil(bytes / Buffer.byteLength(step(0))) }, (_, at) => step(at)).join('');
}
