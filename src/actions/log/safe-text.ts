// Makes what a session wrote fit to show: no control characters, no secrets, and a bounded length.
import { stripVTControlCharacters } from 'node:util';
import { withoutSecrets } from '../../guards/secrets/redact';
import { secretsIn } from '../base/find-secrets';
import type { JobView } from '../base/job-view';

const bare = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '');

/**
 * Searches all the texts for secrets at once, and returns the function that cleans one of them. Finding the
 * `.env` files runs git, so in a folder that is not trusted their values are not known.
 */
export async function cleanerFor(
  view: JobView,
  trusted: boolean,
  texts: string[],
): Promise<(text: string, most: number) => string> {
  const secrets = await secretsIn(trusted ? view : { ...view, repo: null }, texts.map(bare).join('\n'));
  return (text, most) => {
    const whole = bare(text).trimEnd();
    if (whole.length <= most) return withoutSecrets(whole, secrets);
    // The "…" lets the first part of a secret be found. Half a surrogate pair is no character.
    const start = whole.slice(0, most).replace(/[\ud800-\udbff]$/, '');
    return `${withoutSecrets(`${start}…`, secrets)}\n[The rest is left out.]`;
  };
}
