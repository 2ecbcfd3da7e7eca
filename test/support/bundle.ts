import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../../tools/paths.mjs';

/** Bundles a program of `test/support` with the actions that it imports, so that it can run in the sandbox. */
export async function bundleFor(box, program) {
  const outfile = join(box.root, `${basename(program, '.ts')}.cjs`);
  await build({
    entryPoints: [join(ROOT, 'test/support', program)],
    outfile,
    bundle: true,
    platform: 'node',
    logLevel: 'error',
    // Where the bundled actions look for the hook program.
    define: { __dirname: JSON.stringify(join(ROOT, 'dist')) },
  });
  return outfile;
}
