const MIN_SECRET_LENGTH = 8;

/** Takes the values of secret-looking variables out of text that is about to be shared. */
export function withoutSecrets(text: string, env: Record<string, string | undefined>): string {
  const isSecret = (name: string, value: string): boolean =>
    /KEY|TOKEN|SECRET|PASSW|CREDENTIAL|_PASS$|_PAT$|_DSN$/i.test(name)
      ? !/^([/~]|\w:\\|\d+$)/.test(value)
      : /^\w+:\/\/[^/@\s]*:[^/@\s]+@/.test(value);
  return Object.entries(env)
    .flatMap(([name, value = '']) =>
      value.length >= MIN_SECRET_LENGTH && isSecret(name, value) ? { name, value } : [],
    )
    .sort((a, b) => b.value.length - a.value.length)
    .reduce((clean, { name, value }) => redact(clean, value, `[${name}]`), text);
}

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
