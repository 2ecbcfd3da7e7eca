// Finds the secrets in a text: the values of this machine's variables, and well-known tokens.
import { searchTextOf, type Secret, withoutSecrets } from '../../guards/secrets/redact';
import { tokensIn } from '../../guards/secrets/token-shapes';
import { secretsAmong } from '../../guards/secrets/variables';
import { exists } from '../../io/files';
import { alreadyShared, readEnvFiles } from '../../io/git/secret-sources';
import { type Tree, usersCheckout } from '../../io/workspace';
import type { JobView } from './job-view';

/** The `.env` files are read once for each view, so a long-lived process still learns of a new secret. */
const valuesByView = new WeakMap<JobView, Promise<Secret[]>>();

/** A job's own folder has the user's `.env` only as it was when the job began. */
const checkoutsOf = ({ repo }: JobView): Tree[] =>
  repo ? [...new Set([repo.top, usersCheckout(repo)])].filter(exists).map((top) => ({ ...repo, top })) : [];

/** The secrets in the environment and in the checkout's ignored `.env*` files. */
export function secretValues(view: JobView): Promise<Secret[]> {
  const read = async (): Promise<Secret[]> => [
    ...secretsAmong(process.env, 'environment'),
    ...(await Promise.all(checkoutsOf(view).map(readEnvFiles)))
      .flat()
      .flatMap((file) => secretsAmong(file, 'file')),
  ];
  const values = valuesByView.get(view) ?? read();
  valuesByView.set(view, values);
  return values;
}

/** Leaves out what is no secret here, since a committed file, a file's path or an owned path holds it. */
export async function unshared<T extends Secret>({ repo, job }: JobView, found: T[]): Promise<T[]> {
  if (found.length === 0 || !repo) return found;
  const shared = await alreadyShared(repo, [...new Set(found.map(searchTextOf))]);
  const owns = job.pieces.flatMap((piece) => piece.owns).join('\n');
  return found.filter((secret) => !shared.has(searchTextOf(secret)) && !owns.includes(secret.value));
}

export async function secretsIn(view: JobView, text: string): Promise<Secret[]> {
  if (text.trim() === '') return [];
  const [values, tokens] = await Promise.all([secretValues(view), tokensIn(text)]);
  return unshared(view, [...values.filter((secret) => withoutSecrets(text, [secret]) !== text), ...tokens]);
}

/** The text without its secrets. For whatever Brigade drafts, journals or shows to a model. */
export async function redacted(view: JobView, text: string): Promise<string> {
  return withoutSecrets(text, await secretsIn(view, text));
}
