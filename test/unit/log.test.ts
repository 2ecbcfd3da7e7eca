import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { partAfter, partBefore } from '../../src/actions/log/paging';
import { cleanerFor } from '../../src/actions/log/safe-text';
import { claudeEntries } from '../../src/agents/claude/log-entries';
import { codexEntries, promptLine } from '../../src/agents/codex-log';
import { cutJsonIn } from '../../src/model/cut-json';
import { droppedText } from '../../src/model/dropped-file';
import { NO_LOG, rowsOf, withNews } from '../../webview/board/log-window';
import {
  attachmentLine,
  callLine,
  longTranscript,
  resultLine,
  saidLine,
  userLine,
} from '../support/transcript';

const brief = (entries) => entries.map(({ kind, text }) => `${kind}: ${text}`);

describe('a line of a transcript', () => {
  test.each([
    [userLine('Do brigade piece 01'), 'told: Do brigade piece 01'],
    [
      userLine(
        '<command-message>x</command-message>\n<command-name>/brigade:brigade</command-name>\n<command-args>Add <b></command-args>',
      ),
      'told: /brigade:brigade Add <b>',
    ],
    [userLine('Stop hook feedback:\nMend it.', { isMeta: true }), 'told: Mend it.'],
    [attachmentLine({ type: 'hook_additional_context', content: ['Use tabs.'] }), 'told: Use tabs.'],
    [attachmentLine({ type: 'queued_command', prompt: 'And spaces.' }), 'told: And spaces.'],
    [attachmentLine({ type: 'hook_system_message', content: 'Verified' }), 'note: Verified'],
    [
      userLine(
        '<task-notification>\n<summary>Stop hook feedback</summary>\n</task-notification>\n<system-reminder>\nStop hook blocking error from command "Stop": Go on.</system-reminder>',
      ),
      'told: Go on.',
    ],
    [saidLine('Done.'), 'said: Done.'],
    [callLine('a', 'Edit', { file_path: '/work/src/a.ts', new_string: 'x' }), 'call: Edit src/a.ts'],
    [callLine('a', 'Read', { file_path: '/workshop/a.ts' }), 'call: Read /workshop/a.ts'],
    [
      resultLine('a', [
        { type: 'image', source: {} },
        { type: 'text', text: 'A cat' },
      ]),
      'result: [image]\nA cat',
    ],
  ])('%# gives its entry', (line, entry) => expect(brief(claudeEntries(JSON.parse(line)))).toEqual([entry]));

  test.each([
    userLine('The text of a skill', { isMeta: true }),
    userLine('To a subagent', { isSidechain: true }),
    attachmentLine({ type: 'hook_blocking_error', blockingError: { blockingError: 'Told twice' } }),
    '{"type":"api-request-blob","message":{"role":"user","content":"A copy"}}',
    '{"type":"user","message":{"content":[null,7,{"type":"text","text":{}}]}}',
    'null',
  ])('%# gives none', (line) => expect(claudeEntries(JSON.parse(line))).toEqual([]));

  test('can be cut anywhere', () => {
    const line = JSON.stringify({ a: [1, { b: 'x"\\\u0001,}' }, true], c: null });

    for (let end = 1; end < line.length; end++) expect(cutJsonIn(line.slice(0, end))).not.toBeNull();
    expect(cutJsonIn('{"a":["long te')).toEqual({ a: ['long te…'] });
  });

  test("of Codex's output", () => {
    const item = { id: 'item_1', command: 'ls', aggregated_output: 'a.ts', exit_code: 0 };
    const lines = [
      JSON.parse(promptLine('Go')),
      { type: 'item.started', item },
      { type: 'item.completed', item },
      { type: 'item.completed', item: { type: 'agent_message', text: 'Done.' } },
    ];
    expect(brief(lines.flatMap(codexEntries))).toEqual([
      'told: Go',
      'call: Run ls',
      'result: a.ts',
      'said: Done.',
    ]);
  });
});

describe('paging', () => {
  /** Two sessions. The second one's transcript holds `text`. */
  function logOf(text) {
    const folder = mkdtempSync(join(tmpdir(), 'brigade-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const file = join(folder, 'transcript.jsonl');
    writeFileSync(file, text);
    const sources = () => [
      { key: 'one', size: 1, entries: [{ kind: 'session', at: null, text: 'First' }] },
      { key: 'two', size: statSync(file).size, file, parse: claudeEntries },
    ];
    return { file, sources };
  }

  test('gives the same entries backwards as forwards, each once, in bounded parts', () => {
    const sources = logOf(
      `${longTranscript(900_000)}\nnot JSON\n${saidLine('é😀'.repeat(90_000))}`,
    ).sources();
    const [back, forth] = [[partBefore(sources, null)], [partAfter(sources, null)]];
    while (back[0].earlier) back.unshift(partBefore(sources, back[0].earlier));
    while (forth.at(-1).entries.length > 0) forth.push(partAfter(sources, forth.at(-1).end));
    const entries = back.flatMap((part) => part.entries);
    expect(forth.flatMap((part) => part.entries)).toEqual(entries);
    const said = entries.filter(({ text }) => text.startsWith('Step')).map(({ text }) => text);
    expect(said).toEqual(Array.from({ length: (entries.length - 2) / 3 }, (_, at) => `Step ${at}.`));
    expect(Math.max(...back.map((part) => part.entries.length))).toBe(100);
    expect(entries.at(-1).text).toMatch(/^(é😀)+…$/u);
  });

  test('holds back a line that ends inside a character until it is whole', () => {
    const line = Buffer.from(saidLine('naïve'));
    const cut = line.indexOf('ï') + 1;
    const { file, sources } = logOf(Buffer.concat([Buffer.from(saidLine('One')), line.subarray(0, cut)]));
    const { entries, end } = partBefore(sources(), null);
    expect(brief(entries)).toEqual(['session: First', 'said: One']);
    expect(partAfter(sources(), end).entries).toEqual([]);
    appendFileSync(file, line.subarray(cut));
    expect(brief(partAfter(sources(), end).entries)).toEqual(['said: naïve']);
  });

  test('shows the start of a line of many megabytes', () => {
    const huge = 'x'.repeat(3_000_000);
    const { sources } = logOf(
      callLine('a', 'Write', { file_path: 'big.txt', content: huge }) + resultLine('a', huge),
    );
    const { entries } = partBefore(sources(), null);
    expect(entries.slice(1)).toMatchObject([
      { text: 'Write big.txt', call: 'a' },
      { kind: 'result', call: 'a' },
    ]);
    expect(JSON.stringify(entries).length).toBeLessThan(30_000);
  });
});

test('a text loses its control characters and its secrets, even one that lies across the cut', async () => {
  const token = `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`;
  const text = `\u001b[31mred\u001b[0m\u0007\u202e ${token} end`;
  const clean = await cleanerFor({ repo: null, job: { pieces: [] } }, false, [text]);
  expect(clean(text, 100)).toBe('red [GITHUB_TOKEN] end');
  expect(clean(text, 30)).toBe('red [GITHUB_TOKEN]…\n[The rest is left out.]');
});

test('the page keeps a bounded stretch, and does not drop what the person is reading', () => {
  const part = (name) => ({
    earlier: { source: name, offset: 0 },
    entries: Array.from({ length: 200 }, () => ({ kind: 'said', text: name })),
  });
  const names = (log) => log.parts.map(({ earlier }) => earlier.source).join('');
  const live = [...'abcd'].reduce((log, name) => withNews(log, { type: 'later', part: part(name) }), NO_LOG);
  expect([names(live), rowsOf(live)[0].key, live.isBehind]).toEqual(['bcd', 200, false]);
  const reading = withNews(live, { type: 'later', part: part('e') }, true);
  expect([names(reading), reading.isBehind]).toEqual(['bcd', true]);
  const back = withNews(live, { type: 'earlier', part: part('a') });
  expect([names(back), rowsOf(back)[200].key, back.isBehind]).toEqual(['abc', 200, true]);
});

test('a dropped file must be text', () => {
  expect(droppedText('a', Buffer.from('\ufeffcafé', 'utf16le'))).toBe('café');
  expect(() => droppedText('a.png', Buffer.from([0x89, 0x50]))).toThrow('a.png is not text');
  expect(() => droppedText('a.bin', Buffer.from('a\0b'))).toThrow('a.bin is not text');
  expect(() => droppedText('a.md', Buffer.from(' \n'))).toThrow('a.md is empty');
});
