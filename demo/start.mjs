// `npm start [-- <folder>]`: builds Brigade and opens an editor on the scripted example, or on that folder.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ensureDependencies, npm } from '../tools/npm.mjs';

const [given, ...surplus] = process.argv.slice(2);
// npm runs scripts in the package's folder, and keeps the caller's in INIT_CWD.
const folder = given && resolve(process.env.INIT_CWD ?? '.', given);
if (surplus.length > 0 || (folder && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())) {
  console.error(`${surplus.length > 0 ? 'Give one folder at most.' : `${folder} is not a folder.`}`);
  console.error('Usage: npm start, or npm start -- <folder>');
  process.exit(2);
}

ensureDependencies();
npm('run', 'package');
const { SetupError } = await import('../tools/programs.mjs');
const { launch } = await import('./launch.mjs');
const { exampleWorkspace, ownWorkspace } = await import('./workspace.mjs');

// The handlers stay on: npm passes Ctrl+C on a second time, which must not cut the clean-up short.
const interrupted = new Promise((stop) => {
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, stop);
});

const workspace = folder ? ownWorkspace(folder) : await exampleWorkspace();
let editor;
try {
  editor = await launch(workspace);
  console.log(`\n${workspace.notice}\n\n${editor.directions}`);
  await Promise.race([interrupted, editor.closed]);
} catch (error) {
  console.error(error instanceof SetupError ? error.message : error);
  process.exitCode = 2;
} finally {
  await editor?.close();
  await workspace.close();
}
