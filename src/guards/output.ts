import type { Config } from '../model/config';
import type { Context } from '../model/events';

/** Keeps the head and, as failures are summed up at the end, twice as much of the tail. */
export function bounded(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = text.slice(0, Math.floor(most / 3)).replace(/\n[^\n]*$/, '');
  const tail = text.slice(-Math.floor((most * 2) / 3)).replace(/^[^\n]*\n(?=.)/s, '');
  return `${head}\n[… ${text.length - head.length - tail.length} characters left out …]\n${tail}`;
}

/** Takes the values of secret-looking variables out of text that is about to be shared. */
export function withoutSecrets(text: string, env: Record<string, string | undefined>): string {
  const isSecret = (name: string, value: string): boolean =>
    /KEY|TOKEN|SECRET|PASSW|CREDENTIAL|_PASS$|_PAT$|_DSN$/i.test(name)
      ? !/^([/~]|\w:\\|\d+$)/.test(value)
      : /^\w+:\/\/[^/@\s]*:[^/@\s]+@/.test(value);
  return Object.entries(env)
    .flatMap(([name, value = '']) => (value.length >= 8 && isSecret(name, value) ? { name, value } : []))
    .sort((a, b) => b.value.length - a.value.length)
    .reduce((clean, { name, value }) => clean.replaceAll(value, () => `[${name}]`), text);
}

/** Whether it is time for a fresh session. */
export function isFull(
  { tokens, window }: Context,
  limits: Pick<Config, 'handoffPercent' | 'handoffTokens'>,
): boolean {
  return tokens >= Math.min(limits.handoffTokens, (window * limits.handoffPercent) / 100);
}
