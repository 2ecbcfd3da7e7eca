// Tells values that only stand where a secret could, such as words, placeholders and paths, from real ones.

/** Longer runs of letters are more likely generated than a word, as an app password of 16 is. */
const LONGEST_WORD = 15;

/** Words with which people say that a value is not the real one. */
const MADE_UP =
  /change|replace|your|example|sample|dummy|fake|placeholder|insecure|default|secret|passw|^(my|dev|development|local|test|testing|demo|todo|here|admin|root|postgres)$/i;

/** `my-apiKey2` has the parts `my`, `api`, `Key` and `2`. A generated value has many short ones. */
const partsOf = (value: string): string[] => value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];

/** Words that are joined by punctuation or by capitals, each with at most a short number after it. */
function isPhrase(value: string): boolean {
  return value.split(/[-_.: ]/).every((run) => {
    if (!/^[A-Za-z]*\d{0,4}$/.test(run)) return false;
    // Random letters in both cases make many short parts, or a row of consonants that nobody could say.
    const words = partsOf(run.replace(/\d+$/, '')).length;
    return words <= 1 || (words <= Math.ceil(run.length / 3.5) && !/[^aeiouy\d]{5}/i.test(run));
  });
}

/** Whether the value is a phrase of at most `most` words, with no digit. */
export function isWords(value: string, most: number): boolean {
  const parts = partsOf(value);
  return (
    isPhrase(value) &&
    parts.length <= most &&
    parts.every((part) => part.length <= LONGEST_WORD && !/\d/.test(part))
  );
}

/** `<token>`, `${TOKEN}`, `sk-xxxxxxxx`, `change-me-in-production` and the like. */
export function isPlaceholder(value: string): boolean {
  return (
    /^(<.*>|\[[\w\\]*\]|[$#]?\{[^"]*\}|\$\(.*\)|\$[A-Z_]+|%\w+%|%s|(.)\2*)$|\$\{\w+\}|x{6}|X{6}|\*{4}|\.{3}$/.test(
      value,
    ) ||
    (isPhrase(value) && partsOf(value).some((part) => MADE_UP.test(part)))
  );
}

/** Whether the text holds a long run of letters and digits that no person would type. */
export const looksGenerated = (text: string): boolean =>
  (text.match(/[A-Za-z0-9+/]{20,}/g) ?? [])
    .flatMap((run) => run.split('/'))
    .some((name) => partsOf(name).length >= 6 && !isPhrase(name));

export function isPath(value: string): boolean {
  // One base64 value in 64 starts with a slash. Unlike a path's, its letters keep changing their case.
  const isBase64 =
    /^[A-Za-z0-9+/]{16,}={0,2}$/.test(value) &&
    (/[+=]/.test(value) || (value.match(/[a-z\d][A-Z]/g) ?? []).length >= value.length / 12);
  return (
    !isBase64 &&
    /^(~|\.{1,2}|\$HOME)?\/[\w.@ /-]*$|^[A-Za-z]:[\\/]|^[\w./-]+\.(json|pem|key|p12|txt)$/.test(value)
  );
}
