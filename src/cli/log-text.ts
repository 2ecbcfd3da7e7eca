// A task's log as lines for a terminal.
import { clock, count, oneLine } from '../model/display/format';
import { type DiffSoFar, isRefusal, type LogEntry } from '../model/log';
import { paint, plain } from './print';

const INDENT = ' '.repeat(13);

/** Returns the function that gives each entry's lines. It must see the entries in order. */
export function entryPrinter(unfold: boolean): (entry: LogEntry) => string[] {
  const waiting = new Map<string | undefined, string>();
  let last: LogEntry | undefined;
  return (entry) => {
    const { kind, at, text, input, call, failed } = entry;
    const row = (label: string, body: string, colour?: Parameters<typeof paint>[0]): string[] =>
      body.split('\n').map((line, index) => {
        const lead =
          index > 0 ? INDENT : `${at && kind !== 'result' ? clock(at) : ''}`.padEnd(6) + label.padEnd(7);
        return line || index === 0 ? paint('dim', lead) + (colour ? paint(colour, line) : plain(line)) : '';
      });
    const before = last;
    last = entry;
    switch (kind) {
      case 'session':
        return [...(before ? [''] : []), paint('bold', `${text}${at ? ` · ${clock(at, Date.now())}` : ''}`)];
      case 'said':
        return row('says', text);
      case 'told':
        return row('told', text, 'blue');
      case 'note':
        return row('note', text, failed ? 'yellow' : 'dim');
      case 'call':
        waiting.set(call, oneLine(text, 60));
        return row('tool', unfold ? [text, input ?? []].flat().join('\n') : oneLine(text), 'bold');
      case 'result': {
        // Calls that run side by side give their results in any order.
        const of = before?.call !== call && waiting.has(call) ? `${waiting.get(call)}: ` : '';
        waiting.delete(call);
        const body = unfold || isRefusal(entry) ? text : folded(text);
        return row(failed ? '  ✗' : '  →', of + body, failed ? 'red' : 'dim');
      }
    }
  };
}

function folded(text: string): string {
  const [first = '', ...rest] = text.trim().split('\n');
  return `${oneLine(first, 120)}${rest.length > 0 ? ` (${count(rest.length, 'more line')})` : ''}`;
}

export function diffLines({ files, more, problem }: DiffSoFar): string[] {
  if (files.length === 0) return ['', paint('dim', problem ?? 'It has changed none of its files.')];
  const coloured = (line: string): string =>
    line[0] === '+' ? paint('green', line) : line[0] === '-' ? paint('red', line) : plain(line);
  return [
    ...files.flatMap(({ path, added, removed, patch }) => [
      '',
      paint('bold', `${path} +${added} -${removed}`),
      ...(patch === null
        ? [paint('dim', 'Binary, or too large to show here.')]
        : patch.split('\n').map(coloured)),
    ]),
    ...(more > 0 ? ['', paint('dim', `And ${count(more, 'more file')}.`)] : []),
  ];
}
