/** Shortens text to its head and tail. The tail gets twice the room, as failures are summed up at the end. */
export function truncate(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = text.slice(0, Math.floor(most / 3)).replace(/\n[^\n]*$/, '');
  const tail = text.slice(-Math.floor((most * 2) / 3)).replace(/^[^\n]*\n(?=.)/s, '');
  return `${head}\n[… ${text.length - head.length - tail.length} characters left out …]\n${tail}`;
}

const LINES_AFTER_MENTION = 8;

/** Shortens output to the lines that name one of the files or an error, and the few lines after each. */
export function linesThatSayWhy(text: string, files: string[], most: number): string {
  const lines = text.split('\n').filter((line) => !/^\[(STARTED|COMPLETED|SKIPPED)\]/.test(line));
  if (lines.join('\n').length <= most) return lines.join('\n');
  const names = files.slice(0, 200).map((path) => path.slice(path.lastIndexOf('/') + 1));
  const isAboutFiles = (line: string): boolean => names.some((name) => line.includes(name));
  const isComplaint = (line: string): boolean =>
    /\b(error|fail\w*|forbid\w*|not allowed)\b|[✖✗×]/i.test(line);
  const around = (wanted: (line: string) => boolean): string => {
    let until = -1;
    return lines
      .filter((line, at) => (until = wanted(line) ? at + LINES_AFTER_MENTION : until) >= at)
      .join('\n');
  };
  const both = around((line) => isAboutFiles(line) || isComplaint(line));
  const chosen = both.length <= most ? both : around(isComplaint) || around(isAboutFiles);
  return truncate(chosen || text, most);
}
