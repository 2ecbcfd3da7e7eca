const SHORTEST = 8;

/** Takes the values of secret-looking variables out of text that is about to be shared. */
export function withoutSecrets(text: string, env: Record<string, string | undefined>): string {
  const isSecret = (name: string, value: string): boolean =>
    /KEY|TOKEN|SECRET|PASSW|CREDENTIAL|_PASS$|_PAT$|_DSN$/i.test(name)
      ? !/^([/~]|\w:\\|\d+$)/.test(value)
      : /^\w+:\/\/[^/@\s]*:[^/@\s]+@/.test(value);
  return Object.entries(env)
    .flatMap(([name, value = '']) =>
      value.length >= SHORTEST && isSecret(name, value) ? { name, value } : [],
    )
    .sort((a, b) => b.value.length - a.value.length)
    .reduce((clean, { name, value }) => without(clean, value, `[${name}]`), text);
}

/** Also where the text has been escaped for Markdown or JSON, put on one line, or cut short in the middle of it. */
function without(text: string, secret: string, standIn: string): string {
  const bare = (words: string): string => words.replace(/[\\\s]/g, '');
  const letters = bare(secret);
  if (letters.length < SHORTEST) return text.replaceAll(secret, () => standIn);
  const pattern = (words: string): RegExp =>
    new RegExp(
      [...words].map((letter) => letter.replace(/[$()*+.?[\]^{|}]/, '\\$&')).join('[\\\\\\s]{0,4}'),
      'g',
    );
  const start = pattern(letters.slice(0, SHORTEST));
  const uncut = (part: string): string => {
    const at = [...part.matchAll(start)].at(-1)?.index;
    return at !== undefined && letters.startsWith(bare(part.slice(at))) ? part.slice(0, at) + standIn : part;
  };
  return text
    .replaceAll(secret, () => standIn)
    .replace(pattern(letters), () => standIn)
    .split(/(?=…)/)
    .map((part, at, all) => (at < all.length - 1 ? uncut(part) : part))
    .join('');
}
