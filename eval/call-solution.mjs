// The process in which a solution runs while it is graded. It is sent arguments and answers with outcomes. It never
// learns what is expected, so a solution gains nothing by exiting with 0 or by printing that all is well.
import { pathToFileURL } from 'node:url';

function outcomeOf(fn, args) {
  try {
    return { value: fn(...args) };
  } catch (error) {
    return { error: error?.name };
  }
}

process.on('message', async ({ file, exported, calls }) => {
  const module = await import(pathToFileURL(file).href).catch(() => ({}));
  const fn = module[exported];
  process.send(typeof fn === 'function' ? calls.map((args) => outcomeOf(fn, args)) : []);
});
process.on('disconnect', () => process.exit());
