// Says what the trials that are left may spend, and asks.
import { createInterface } from 'node:readline';
import { UsageError } from './errors.mjs';
import { dollars } from './report.mjs';
import { estimateTokens } from './tasks/index.mjs';

export function spendingNotice({ left, total, setup, claude, payer }) {
  const tasks = [...new Set(left.map(({ task }) => task))];
  const sizes = tasks.map(
    (task) => `${task.name} (about ${estimateTokens(task).toLocaleString('en')} tokens)`,
  );
  return [
    `Trials left: ${left.length} of ${total}, on ${sizes.join(', ')}.`,
    `They may spend at most ${left.length} × ${dollars(setup.cap)} = ${dollars(left.length * setup.cap)} at list price, plus the API calls under way when a trial reaches its cap.`,
    `Who pays: ${payer}.`,
    ...(setup.endpoint ? [`Requests go to ${setup.endpoint}.`] : []),
    `${claude} (${setup.claudeVersion}) works unattended in the permission mode ${setup.permissionMode}, and the code that it writes is run on this machine.`,
  ].join('\n');
}

/** Anything but a yes is a no, and so are Ctrl-C and Ctrl-D. */
export async function askToSpend() {
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    throw new UsageError('There is no terminal to ask in, so nothing was started. Add --yes to agree.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise((resolve) => {
    terminal.once('close', () => resolve('')).question('Start? [y/N] ', resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
