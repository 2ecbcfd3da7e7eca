import { styleText } from 'node:util';
import { writeUnbuffered } from '../io/files';

type Colour = 'green' | 'red' | 'yellow' | 'blue' | 'dim' | 'bold';

/** Strips control characters, so that text from the job's files cannot drive the terminal. */
export function plain(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '');
}

export function paint(colour: Colour, text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(colour, plain(text)) : plain(text);
}

const STANDARD_OUTPUT = 1;

const ignore = (): void => undefined;

/** Writes to standard output, whose reader may be gone, as after `| head`. */
export function write(output: string | Uint8Array): void {
  if (!process.stdout.listeners('error').includes(ignore)) process.stdout.on('error', ignore);
  process.stdout.write(output);
}

/** Prints lines unchanged. Their parts must have been through `plain` or `paint`. */
export function show(lines: string[]): void {
  write(lines.map((line) => `${line}\n`).join(''));
}

export function say(text: string): void {
  show([plain(text)]);
}

const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function printJson(value: unknown): void {
  write(asJson(value));
}

/**
 * `printJson` for a command that prints nothing else and has succeeded. Into a pipe or a file, it spares
 * Node the setting up of a stream, and ends the process without waiting for V8 to tidy its heap.
 */
export function printJsonAndEnd(value: unknown): void {
  const rest = writeUnbuffered(STANDARD_OUTPUT, Buffer.from(asJson(value)));
  if (rest.length === 0) process.exit(0);
  write(rest);
}
