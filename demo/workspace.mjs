// What `npm start` opens: the scripted example, or a project of the user's own.
import { createHash } from 'node:crypto';
import { cpSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { displayEnv } from '../tools/desktop.mjs';
import { CACHE, ROOT } from '../tools/paths.mjs';
import { sandbox } from '../tools/sandbox.mjs';
import { exampleFiles, exampleScenes } from './example.mjs';

export async function exampleWorkspace() {
  const box = await sandbox({
    name: 'bill-splitter',
    files: exampleFiles({ planned: true }),
    scenes: exampleScenes({ pace: 900 }),
  });
  const profile = join(box.root, 'editor');
  // A new profile takes up the extensions that it finds in its folder.
  cpSync(join(ROOT, 'demo/opener'), join(profile, 'extensions/opener'), { recursive: true });
  return {
    dir: box.dir,
    profile,
    env: { ...box.env, ...displayEnv() },
    trusted: true,
    notice:
      'This is a scratch copy of an example project, and THE MODEL IS SCRIPTED.\n' +
      'Claude Code is real, but its answers come from this computer: no account, no cost.\n' +
      'README.md in the Explorer says what to try. For your own project: npm start -- <folder>',
    close: box.close,
  };
}

/** Undoes what `npm start` added, which would put this checkout's `claude` before the user's. */
function ownEnvironment() {
  const kept = Object.entries(process.env).filter(([name]) => !/^(npm_.*|INIT_CWD|PATH)$/i.test(name));
  const folders = (process.env.PATH ?? '').split(delimiter);
  const own = folders.filter((folder) => !/(node_modules[\\/]\.bin|node-gyp-bin)$/.test(folder));
  return { ...Object.fromEntries(kept), PATH: own.join(delimiter) };
}

export function ownWorkspace(dir) {
  return {
    dir,
    // Kept between runs, since the editor backs up unsaved files there.
    profile: join(CACHE, 'profiles', createHash('sha256').update(dir).digest('hex').slice(0, 8)),
    env: ownEnvironment(),
    settings: { 'security.workspace.trust.startupPrompt': 'once' },
    trusted: false,
    notice: 'Brigade uses your own Claude Code and account here. Press F1 and run "Brigade: New job".',
    close() {},
  };
}
