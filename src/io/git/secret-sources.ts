// Reads what a search for secrets needs from the checkout: its `.env` files, and what it already shares.
import { basename, join } from 'node:path';
import { JOB_DIR } from '../../model/job';
import { ignoredEntries } from '../copy-files';
import { namesOrNone, readText } from '../files';
import { realTarget } from '../paths';
import type { Tree } from '../workspace';
import { git } from './run-git';

/** The variables of each ignored `.env*` file in the whole repository. */
export async function readEnvFiles({ top }: Tree): Promise<Record<string, string>[]> {
  const ignored = await ignoredEntries(top);
  // An ignored folder may be huge, so only the files directly in it are looked at.
  const paths = ignored.flatMap((path) =>
    path.endsWith('/') ? namesOrNone(join(top, path)).map((name) => path + name) : path,
  );
  const files = [...new Set(paths)].filter((path) => basename(path).startsWith('.env'));
  if (files.length === 0) return [];
  const { parse } = await import('dotenv');
  return files.map((path) => parse(textOrNothing(join(top, path))));
}

/** Follows a link, since packages often share one file. A file that cannot be read holds nothing to leak. */
function textOrNothing(file: string): string {
  try {
    return readText(realTarget(file)) ?? '';
  } catch {
    return '';
  }
}

/**
 * Those of the one-line `texts` that a file of HEAD holds, outside the record, or that a file's path holds.
 */
export async function alreadyShared({ top }: Tree, texts: string[]): Promise<Set<string>> {
  // The texts go in on standard input, since arguments are logged. Git exits with 128 before the first
  // commit.
  const grep = ['grep', '-F', '-I', '-h', '--no-color', '-f', '-', 'HEAD', '--'];
  const [lines, paths] = await Promise.all([
    git(top, [...grep, `:(exclude,glob)**/${JOB_DIR}/**`], { input: texts.join('\n'), allow: [1, 128] }),
    git(top, ['ls-files', '-z', '-c', '-o', '--exclude-standard']),
  ]);
  return new Set(texts.filter((text) => lines.includes(text) || paths.includes(text)));
}
