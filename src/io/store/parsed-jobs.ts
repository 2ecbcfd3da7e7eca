// Spares the command line from parsing a large record that has not changed.
import { digest, digestOfFiles } from '../../model/digest';
import type { Job, JobFiles } from '../../model/job';
import { readText, writeText } from '../files';
import { inDataFolder } from './data-folder';

/** The bundle's digest, from `loadCached`. The editor has none, and reads quickly once its code is warm. */
declare const BUILD: string | undefined;

/** A record with fewer characters than this is parsed about as quickly as a kept job is read back. */
const LEAST_TO_KEEP = 200_000;

/**
 * `parse(files)`, which must depend on nothing else and give plain JSON. For a large record the result is kept
 * in the user's data folder. It is used only for the same code and the same text in every file.
 */
export function parsedOnce(root: string, files: JobFiles, parse: (files: JobFiles) => Job): Job {
  const size = Object.values(files).reduce((sum, text) => sum + text.length, 0);
  if (typeof BUILD === 'undefined' || size < LEAST_TO_KEEP) return parse(files);
  const key = `${BUILD} ${process.versions.v8} ${digestOfFiles(files)}\n`;
  const cache = inDataFolder('parsed', digest(root));
  try {
    const kept = readText(cache);
    if (kept?.startsWith(key)) return JSON.parse(kept.slice(key.length)) as Job;
  } catch {
    // A damaged file is written anew.
  }
  const job = parse(files);
  try {
    writeText(cache, key + JSON.stringify(job), 0o600);
  } catch {
    // The disk may be full or read-only. The next reading is then only slower.
  }
  return job;
}
