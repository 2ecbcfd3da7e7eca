import { styleText } from 'node:util';

type Colour = 'green' | 'red' | 'yellow' | 'blue' | 'dim' | 'bold';

/** Strips control characters, so that text from the job's files cannot drive the terminal. */
export function plain(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '');
}

export function paint(colour: Colour, text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(colour, plain(text)) : plain(text);
}

/** Prints lines unchanged. Their parts must have been through `plain` or `paint`. */
export function show(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

export function say(text: string): void {
  show([plain(text)]);
}

export function printJson(value: unknown): void {
  show([JSON.stringify(value, null, 2)]);
}
