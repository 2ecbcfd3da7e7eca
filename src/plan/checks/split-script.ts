// Splits a block of shell code into separate check commands.
import { endOf, type Line, type Range } from '../markdown/lines';
import { hasPlaceholder, shapeOf } from './command-shape';

export interface Command extends Range {
  command: string;
}

const PROMPT = /^(?:\$|%|❯|PS(?: [^>]{0,200})?>|[A-Z]:\\[^>]{0,200}>) ?(?<=[ >])/;
/** Setup lines such as `cd` and `export`. Each check has its own shell, so these are prefixed to each. */
const SETS_UP =
  /^(?:cd|pushd|export|source|\.|set|unset) [^&|;]*$|^\w+=(?:"[^"]*"|'[^']*'|\$\([^()]*\)|\S*)$|^\$env:\w+ ?=/;
/** A shell comment which says that its command is no check, such as "# should fail". */
const NO_CHECK =
  /^\W*(?:fails|optional|manual)|\b(?:(?:must|should|will|to) fail|non-?zero|exits? (?:with )?(?:code |status )?[1-9]|do not run)/i;
const MAX_SETUP = 20;

/** The commands in a code block. Unless it is `trusted` (marked as shell), each must look like a command. */
export function commandsIn(lines: Line[], trusted: boolean): Command[] {
  const prompted = lines.some((line) => PROMPT.test(line.text.trim()));
  const commands: Command[] = [];
  const setup: string[] = [];
  let remark = '';
  for (let at = 0; at < lines.length; at++) {
    const text = lines[at]?.text.trim() ?? '';
    if (text === '' || /^(?:#|\/\/|REM |::)/.test(text)) {
      remark = text;
      continue;
    }
    if (prompted && !PROMPT.test(text)) continue;
    const { command, comment, last } = readCommand(lines, at);
    const start = lines[at]?.start ?? 0;
    const unwanted = saysNoCheck(remark) || saysNoCheck(comment);
    at = last;
    remark = '';
    if (SETS_UP.test(command)) {
      if (!/^set -/.test(command) && setup.length < MAX_SETUP) setup.push(`${command} && `);
    } else if (!unwanted && !hasPlaceholder(command) && (trusted || prompted || looksRunnable(command))) {
      commands.push({ start, end: endOf(lines[last] as Line), command: setup.join('') + command });
    }
  }
  return commands;
}

function saysNoCheck(comment: string): boolean {
  return comment !== '' && NO_CHECK.test(comment) && !/\b(?:pass|before|today|until)/i.test(comment);
}

function looksRunnable(command: string): boolean {
  const shape = shapeOf(command);
  return shape === 'possible' ? /^\S+(?: [a-z-]+)* --?[a-z]/.test(command) : shape !== null;
}

/** Reads one command and its continuation lines: after `\` or `&&`, or inside a quote, loop or heredoc. */
function readCommand(lines: Line[], first: number): { command: string; comment: string; last: number } {
  const line = lines[first]?.text.trim() ?? '';
  // Most commands are a few plain words on one line.
  if (/^(?!(?:if|for|while|until|case|PS)\b)[\w./-][\w ./:=-]*$/.test(line))
    return { command: line, comment: '', last: first };
  const margin = lines[first]?.text.search(/\S/) ?? 0;
  const parts: string[] = [];
  let [comment, quote, heredoc, depth, joined, last] = ['', '', '', 0, true, first];
  for (; last < lines.length; last++) {
    const raw = lines[last]?.text ?? '';
    let text = raw.slice(Math.min(margin, Math.max(0, raw.search(/\S/))));
    if (heredoc) {
      parts.push(`\n${text}`);
      if (text.trim() === heredoc) heredoc = '';
      if (heredoc || depth > 0) continue;
      break;
    }
    if (joined) text = last === first ? text.trim().replace(PROMPT, '') : text.trim().replace(/^> /, '');
    const read = stripComment(text, quote);
    [quote, comment] = [read.quote, read.comment || comment];
    depth += read.unquoted.match(/(?:^|[;&|] ?)(?:if|for|while|until|case) |[{(]$/g)?.length ?? 0;
    depth -= read.unquoted.match(/(?:^|; ?)(?:fi|done|esac)\b|^[})]/g)?.length ?? 0;
    heredoc = read.unquoted.includes('<<')
      ? (/(?<!<)<<-? ?['"]?([A-Za-z_]\w*)/.exec(read.code)?.[1] ?? '')
      : '';
    const continued = !quote && /(?:^|\s)[\\`^]$/.test(read.code);
    parts.push(
      (last === first ? '' : joined ? ' ' : '\n') +
        (continued ? read.code.slice(0, -1).trimEnd() : read.code),
    );
    joined = continued || (!quote && /(?:&&|\|)$/.test(read.code));
    if (!joined && !quote && !heredoc && depth <= 0) break;
  }
  return { command: parts.join('').trim(), comment, last: Math.min(last, lines.length - 1) };
}

function stripComment(
  text: string,
  open: string,
): { code: string; unquoted: string; comment: string; quote: string } {
  let [quote, unquoted, end] = [open, '', text.length];
  for (let at = 0; at < end; at++) {
    const char = text[at] ?? '';
    if (char === '\\' && quote !== "'") at++;
    else if (quote) quote = char === quote ? '' : quote;
    else if (char === '"' || char === "'") quote = char;
    else if (char === '#' && /\s/.test(text[at - 1] ?? ' ')) end = at;
    else unquoted += char;
  }
  const code = quote ? text : text.slice(0, end).trimEnd();
  return { code, unquoted: unquoted.trim(), comment: text.slice(end), quote };
}
