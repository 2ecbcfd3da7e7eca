// The arm that is this checkout's `brigade run`, used only through its command line.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI, ROOT } from '../../tools/paths.mjs';
import { TrialInterrupted, UsageError } from '../errors.mjs';
import { readFiles } from '../files.mjs';
import { runProgram } from '../program.mjs';

/** Brigade gives the cause of a stop only in words. These are its words, and Claude Code's, for trouble outside the work. */
export const OUTSIDE_TROUBLE =
  /is not signed in|has no credit left|A rate limit was reached|plan's limit is reached|hit your [\w -]+ limit|The model is overloaded|The API did not answer|The API call failed|API Error|cannot use the model|session could not start|session ended before it was done/;

/** Brigade would wait for the reset, which a plain session cannot, and the wait would count as its time. */
const WAITS_FOR_RESET = /Waiting until .*plan's limit is reached/;

/** Brigade stops itself at the deadline. It is stopped from here only if it overruns that by this much. */
const OVERRUN_MS = 60_000;

/** A wait for the API that began this close to the deadline is taken to be why the time ran out. */
const LATE_WAIT_MS = 10 * 60_000;

function fingerprint() {
  if (!existsSync(CLI)) throw new UsageError('Brigade is not built. Run "npm run build".');
  return [readFiles(dirname(CLI)), readFiles(join(ROOT, 'skill'))];
}

function readStatus(cwd, env) {
  const options = { cwd, env, encoding: 'utf8', maxBuffer: Infinity };
  const { status, stdout } = spawnSync(process.execPath, [CLI, 'status', '--json'], options);
  return status === 0 ? JSON.parse(stdout) : null;
}

async function run(trial) {
  const env = { ...trial.env, BRIGADE_CLAUDE: trial.claude };
  const args = [
    ...[CLI, 'run', '--here', '--yes', '--permission-mode', trial.permissionMode],
    ...['--budget', String(trial.cap), '--until', new Date(trial.deadline).toISOString(), '--', trial.goal],
  ];
  let [isLimited, lateWait] = [false, ''];
  const onLine = (line) => {
    if (line.includes('Waiting until') && Date.now() > trial.deadline - LATE_WAIT_MS) lateWait = line;
    isLimited ||= WAITS_FOR_RESET.test(line);
    return isLimited;
  };
  const deadline = trial.deadline + OVERRUN_MS;
  const { exitCode, stderr } = await runProgram(process.execPath, args, { ...trial, env, deadline, onLine });

  const status = readStatus(trial.cwd, env);
  const cost = status?.cost ?? null;
  if (trial.signal.aborted) throw new TrialInterrupted('It was stopped.', cost);
  if (status?.finished) return { cost, stoppedBy: null };
  if (isLimited) throw new TrialInterrupted("The plan's limit is reached.", cost);
  if (!status?.run || exitCode === 2 || (exitCode === null && Date.now() < deadline))
    throw new TrialInterrupted(`Brigade exited with ${exitCode}. ${stderr}`, cost);

  const timeIsUp = Date.now() >= trial.deadline;
  const causes = [
    status.run.reason ?? '',
    ...status.waiting.map(({ text }) => text),
    timeIsUp ? lateWait : '',
  ];
  const trouble = causes.find((cause) => OUTSIDE_TROUBLE.test(cause));
  if (trouble) throw new TrialInterrupted(trouble, cost);
  if (timeIsUp) return { cost, stoppedBy: 'time' };
  if (!cost) throw new TrialInterrupted(`No model answered. ${causes.join(' ')}`, cost);
  return { cost, stoppedBy: cost >= trial.cap || /budget/.test(status.run.reason) ? 'cap' : 'error' };
}

export const brigade = { fingerprint, run };
