// Runs a task's hidden tests on a copy of a solution.
import { fork } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { endChild } from '../tools/processes.mjs';
import { withTemporaryFolder } from './files.mjs';

/**
 * Returns `{ passed, total, failed, deletedTests }`. A test that hangs or ends its process fails, and the others
 * go on in a new one. Those that are left after `totalMs` fail too.
 */
export async function grade(task, solution, { testMs = 10_000, totalMs = 300_000, signal } = {}) {
  const deletedTests = Object.keys(task.starter).filter(
    (path) => path.startsWith('test/') && !existsSync(join(solution, path)),
  );
  const passed = new Set();
  if (deletedTests.length === 0)
    await withTemporaryFolder(async (folder) => {
      const start = prepareCopy(solution, folder);
      const deadline = Date.now() + totalMs;
      let child = null;
      for (const test of task.tests) {
        if (Date.now() >= deadline || signal?.aborted) break;
        child ??= start();
        const outcomes = await ask(child, test, Math.min(testMs, deadline - Date.now()));
        if (isDeepStrictEqual(outcomes, test.expected)) passed.add(test);
        if (outcomes !== null) continue;
        await endChild(child);
        child = null;
      }
      if (child) await endChild(child);
    });
  signal?.throwIfAborted();
  const failed = task.tests.filter((test) => !passed.has(test)).map(({ name }) => name);
  return { passed: passed.size, total: task.tests.length, failed, deletedTests };
}

/** Returns a function that starts a process in the copy. That gets no environment, and no path into this checkout. */
function prepareCopy(solution, folder) {
  const [copy, caller] = [join(folder, 'project'), join(folder, 'call-solution.mjs')];
  const filter = (path) =>
    basename(path) !== '.git' && !lstatSync(path).isSocket() && !lstatSync(path).isFIFO();
  cpSync(solution, copy, { recursive: true, verbatimSymlinks: true, filter });
  copyFileSync(new URL('call-solution.mjs', import.meta.url), caller);
  return () =>
    fork(caller, { cwd: copy, env: {}, execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
}

/** The outcomes of a test's calls, or null if the process ends or the time runs out first. */
function ask(child, { file, exported, calls }, milliseconds) {
  return new Promise((resolve) => {
    const finish = (outcomes) => {
      clearTimeout(timer);
      child.off('message', finish).off('exit', fail);
      resolve(outcomes);
    };
    const fail = () => finish(null);
    const timer = setTimeout(fail, milliseconds);
    child.on('message', finish).on('exit', fail);
    child.send({ file, exported, calls }, (error) => error && fail());
  });
}
