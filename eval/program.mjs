// Runs Claude Code or Brigade until it ends, its time is up, or it is told to stop.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as wait } from 'node:timers/promises';
import { endChild, signal as sendSignal } from '../tools/processes.mjs';

/** On SIGINT, both programs end their own children and say what they have spent. They get this long for it. */
const GRACE_MS = 20_000;

/** `onLine` gets each line of output, and may return true to stop the program. */
export async function runProgram(command, args, { cwd, env, input = '', deadline, signal, onLine }) {
  // In a group of its own, it gets one SIGINT from here and no second one from the terminal.
  const child = spawn(command, args, { cwd, env, detached: true });
  let [timedOut, stderr, killer] = [false, '', null];
  const stop = () => {
    if (killer) return;
    child.kill('SIGINT');
    killer = setTimeout(() => endChild(child), GRACE_MS).unref();
  };
  const timer = setTimeout(() => {
    timedOut = true;
    stop();
  }, deadline - Date.now());
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();

  // A program that ends without reading its input is judged by its exit.
  child.stdin.on('error', () => {}).end(input);
  child.stderr.on('data', (chunk) => (stderr = (stderr + chunk).slice(-2000)));
  createInterface({ input: child.stdout }).on('line', (line) => onLine(line) && stop());
  const closed = new Promise((resolve) => child.once('close', resolve));
  try {
    const [exitCode] = await once(child, 'exit');
    sendSignal(-child.pid, 'SIGKILL');
    // Something that it left behind in another group may hold the pipes open.
    await Promise.race([closed, wait(2000, null, { ref: false })]);
    return { exitCode, timedOut, stderr: stderr.trim() };
  } finally {
    clearTimeout(timer);
    clearTimeout(killer);
    signal.removeEventListener('abort', stop);
    child.stdout.destroy();
    child.stderr.destroy();
  }
}
