// Takes known secrets out of a text.

export interface Secret {
  /** A variable's name, or the name of a token's shape. It is safe to show. */
  kind: string;
  value: string;
}

/** A shorter value would be found by chance in ordinary text. */
export const MIN_SECRET_LENGTH = 8;

/** Replaces each secret with its kind, as in `[API_KEY]`. */
export function withoutSecrets(text: string, secrets: Secret[]): string {
  return secrets
    .toSorted((a, b) => b.value.length - a.value.length)
    .reduce((clean, { kind, value }) => redact(clean, value, `[${kind}]`), text);
}

/**
 * What to search files for. Of a key with many lines it is the longest, since files indent and quote them.
 */
export const searchTextOf = ({ value }: Secret): string =>
  value
    .split(/\r?\n|\\n/)
    .reduce((longest, line) => (line.length > longest.length ? line : longest))
    .trim();

const bare = (words: string): string => words.replace(/[\\\s]/g, '');

/** A pattern that matches `letters` even with backslashes or whitespace between them, as after escaping. */
function escapeTolerantPattern(letters: string): RegExp {
  const literal = (letter: string): string => letter.replace(/[$()*+.?[\]^{|}]/, '\\$&');
  return new RegExp([...letters].map(literal).join('[\\\\\\s]{0,4}'), 'g');
}

function redact(text: string, secret: string, standIn: string): string {
  let clean = text.replaceAll(secret, () => standIn);
  // Match at most 200 characters at a time, since a whole certificate is too long for one pattern.
  for (const letters of bare(secret).match(new RegExp(`.{${MIN_SECRET_LENGTH},200}`, 'g')) ?? []) {
    const start = escapeTolerantPattern(letters.slice(0, MIN_SECRET_LENGTH));
    const redactTruncated = (line: string): string => {
      const at = [...line.matchAll(start)].at(-1)?.index;
      return at !== undefined && letters.startsWith(bare(line.slice(at, -1)))
        ? `${line.slice(0, at)}${standIn}…`
        : line;
    };
    // Text that was truncated with "…" may end in the first part of the secret.
    clean = clean
      .replace(escapeTolerantPattern(letters), () => standIn)
      .split(/(?<=…)/)
      .map((line) => (line.endsWith('…') ? redactTruncated(line) : line))
      .join('');
  }
  return clean;
}
