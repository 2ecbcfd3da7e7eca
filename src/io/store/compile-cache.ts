import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { inDataFolder } from './data-folder';

/** The bundle's digest, filled in by the build. The bundle's own code is given it under the same name. */
declare const BUILD: string;

/** How often a run looks whether it has compiled more than the cache holds. Looking costs up to 20 ms. */
const CHANCE_TO_GROW = 1 / 20;
/** A cache is replaced only by one that is this much larger, so that it settles. */
const LEAST_GROWTH = 1.01;

/**
 * Runs the bundle `name` with V8's compiled code from an earlier run, and returns its exports. Compiling is
 * most of the cost of a hook call or `status`, and Node has its own cache only from version 22. The cache
 * holds only functions that ran, so each `use` has a separate one, and later runs add what they needed.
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
    // There is no cache on the first run.
  }
  // The build leaves only ASCII in a bundle, so it needs no decoding.
  const script = new Script(
    `(function (module, require, __filename, __dirname, BUILD) {${readFileSync(file, 'latin1')}\n})`,
    {
      filename: file,
      cachedData,
    },
  );
  const size = cachedData && !script.cachedDataRejected ? cachedData.length : 0;
  if (size === 0 || Math.random() < CHANCE_TO_GROW)
    process.once('exit', () => save(cache, script, size * LEAST_GROWTH));
  const loaded = { exports: {} as T };
  (script.runInThisContext() as (...scope: unknown[]) => void)(loaded, require, file, __dirname, BUILD);
  return loaded.exports;
}

function save(cache: string, script: Script, leastSize: number): void {
  try {
    const code = script.createCachedData();
    if (code.length < leastSize) return;
    mkdirSync(dirname(cache), { recursive: true });
    writeFileSync(`${cache}.${process.pid}`, code, { flush: true });
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // The disk may be full or read-only. Without the cache, the next start is only slower.
  }
}
