// `npm run eval`: compares one session, one session with a review, and Brigade. docs/eval.md is its manual.
import { CommanderError } from 'commander';
import { endpointOf, findClaude, readAccount } from './account.mjs';
import { askToSpend, spendingNotice } from './consent.mjs';
import { trialEnvironment } from './environment.mjs';
import { TrialInterrupted, UsageError } from './errors.mjs';
import { readOptions } from './options.mjs';
import { buildReport, reportText, SCRIPTED_WARNING } from './report.mjs';
import { listTrials, openResults } from './results.mjs';
import { loadTask } from './tasks/index.mjs';
import { refuseToWorkBelow, runTrial } from './trial.mjs';

/** Returns whether all ran. After an interruption the next trial would only meet the same limit or outage. */
async function runTrials(trials, results, settings) {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort());
  for (const [index, trial] of trials.entries()) {
    if (stop.signal.aborted) return false;
    console.error(
      `Trial ${index + 1} of ${trials.length}: ${trial.task.name}, ${trial.arm}, repeat ${trial.repeat}`,
    );
    const attempt = results.begin(trial);
    try {
      attempt.finish(await runTrial(trial, { ...settings, signal: stop.signal }));
    } catch (error) {
      if (!(error instanceof TrialInterrupted)) throw error;
      attempt.interrupt(error.message, error.cost);
      console.error(`This trial is not counted. ${error.message}\nThe same command goes on from here.`);
      return false;
    }
  }
  return true;
}

async function main() {
  const options = readOptions(process.argv.slice(2));
  const { arms, repeats, cap, minutes, model, permissionMode } = options;
  const env = trialEnvironment(process.env);
  const claude = findClaude(options.claude, env);
  const { version: claudeVersion, provider, payer } = readAccount(claude, env);
  const setup = { claudeVersion, provider, ...endpointOf(env), model, permissionMode, cap, minutes };
  const tasks = options.tasks.map(loadTask);
  const trials = listTrials(tasks, options, setup);
  const results = await openResults(options.results, setup);
  refuseToWorkBelow(options.results);

  const left = trials.filter((trial) => !results.finished(trial));
  if (left.length > 0) {
    console.error(spendingNotice({ left, total: trials.length, setup, claude, payer }));
    if (setup.scripted) console.error(SCRIPTED_WARNING);
    if (!options.yes && !(await askToSpend())) {
      console.error('Nothing was started.');
      return 1;
    }
  }
  const complete = await runTrials(left, results, { ...setup, claude, env });

  const finished = trials.flatMap((trial) => results.finished(trial) ?? []);
  const uncounted = trials.flatMap(results.uncounted);
  const report = buildReport({ setup, tasks, arms, repeats, trials: finished, uncounted });
  results.saveReport(report);
  console.log(options.json ? JSON.stringify(report, null, 2) : reportText(report));
  return complete ? 0 : 1;
}

process.exitCode = await main().catch((error) => {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  return 2;
});
