import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JobFiles } from '../../src/model/job';

/** The Markdown files of a folder's `.brigade/`, by workspace path. */
export function readRecord(folder: string): JobFiles {
  const names = readdirSync(join(folder, '.brigade'), { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => name.endsWith('.md')).map((name) => `.brigade/${name.replaceAll('\\', '/')}`);
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), 'utf8')]));
}
