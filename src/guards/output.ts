/** Keeps the head and, as failures are summed up at the end, twice as much of the tail. */
export function bounded(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = text.slice(0, Math.floor(most / 3)).replace(/\n[^\n]*$/, '');
  const tail = text.slice(-Math.floor((most * 2) / 3)).replace(/^[^\n]*\n(?=.)/s, '');
  return `${head}\n[… ${text.length - head.length - tail.length} characters left out …]\n${tail}`;
}
