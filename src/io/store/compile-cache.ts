import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { inDataFolder } from './data-folder';

/** The bundle's digest, filled in by the build. */
declare const BUILD: string;

/**
 * Runs a bundle with V8's compiled code from its last run. Compiling is most of what a hook call or `status`
 * costs, and Node has such a cache of its own only from version 22. Only functions that ran are in it, so each
 * `use` has its own.
 */
export function loadCached<T>(name: string, use: string): T {
  const [file, cache] = [
    join(__dirname, name),
    inDataFolder('compiled', `${BUILD}-${process.versions.v8}-${use}`),
  ];
  let cachedData: Buffer | undefined;
  try {
    cachedData = readFileSync(cache);
  } catch {
    // This is its first run.
  }
  const script = new Script(
    `(function (module, require, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`,
    {
      filename: file,
      cachedData,
    },
  );
  if (!cachedData || script.cachedDataRejected) process.once('exit', () => save(cache, script));
  const loaded = { exports: {} as T };
  (script.runInThisContext() as (...scope: unknown[]) => void)(loaded, require, file, __dirname);
  return loaded.exports;
}

function save(cache: string, script: Script): void {
  try {
    mkdirSync(dirname(cache), { recursive: true });
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { flush: true });
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // With a full or read-only home, it only starts more slowly.
  }
}
