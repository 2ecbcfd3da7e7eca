import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { NOT_INHERITED } from '../agents/claude-launch';
import { isUnrelated, missingProgram, passed, pathsIn, sameFailure } from '../guards/checks';
import { bounded } from '../guards/output';
import { withoutSecrets } from '../guards/secrets';
import { ownedBy } from '../guards/writes';
import type { CheckRun, Pin, Proc } from '../model/events';
import { listed } from '../model/words';
import { type Command, environment } from '../repo/agent-process';
import { readText } from '../repo/files';
import { runInShell } from '../repo/shell';
import { withCopy } from '../repo/worktrees';
import type { Audit } from './audit';
import { folderOf, treeOf } from './places';
import type { Desk } from './view';

export interface Where {
  cwd: string;
  /** Names the log, and in a worktree becomes BRIGADE_SLOT. */
  task: string;
  timeoutSeconds: number;
  onStart?: (proc: Proc) => void;
}

export const CLEAN_ENV: Command['env'] = Object.fromEntries(NOT_INHERITED.map((name) => [name, null]));

/** Side by side, pieces can use their slot to keep off each other's ports and databases. */
export function workerEnv(desk: Desk, task: string, cwd: string): Command['env'] {
  const slot = cwd === desk.root ? 0 : desk.job.pieces.findIndex(({ id }) => id === task) + 1;
  return { ...CLEAN_ENV, BRIGADE_SLOT: String(slot) };
}

export async function runCommand(desk: Desk, command: string, where: Where): Promise<CheckRun> {
  const { cwd, task, onStart } = where;
  const run = await runInShell({
    command,
    cwd,
    onStart,
    env: environment(workerEnv(desk, task, cwd)),
    timeoutMs: where.timeoutSeconds * 1000,
    log: join(desk.repo.state, 'logs', `${task}-${Date.now()}.log`),
  });
  const output = run.output.replaceAll(`${pathToFileURL(cwd).href}/`, '').replaceAll(`${cwd}/`, '');
  return { ...run, output: bounded(withoutSecrets(output, process.env), desk.config.outputCharacters) };
}

/** Why the failing checks are not the worker's fault, or null if any of them may be. */
export async function whyBroken(
  desk: Desk,
  task: { id: string; prompt: string | null },
  pin: Pin,
  audit: Audit,
  runs: CheckRun[],
): Promise<string | null> {
  let reason: string | null = null;
  for (const run of runs.filter((run) => !passed(run))) {
    const program = missingProgram(run, pin.contract.owns);
    reason = program
      ? `Its check needs ${program}, which is not installed here: ${run.command}`
      : await failedBefore(desk, task, pin, audit, run);
    if (!reason) return null;
  }
  return reason;
}

/** Runs the check on the task's snapshot too, but only when its output points away from the task. */
async function failedBefore(
  desk: Desk,
  task: { id: string; prompt: string | null },
  pin: Pin,
  audit: Audit,
  run: CheckRun,
): Promise<string | null> {
  const tree = treeOf(desk, pin);
  const complaints = run.output.split('\n').filter((line) => !/^\s*(>|ok\b|pass|[✓✔])/i.test(line));
  const named = pathsIn(complaints.join('\n'))
    .filter((path) => !/^(\/|\.\.)|node_modules\//.test(path) && !run.command.includes(path))
    .flatMap((path) => {
      const text = readText(join(folderOf(tree), path));
      return text === null ? [] : [{ path, text }];
    });
  const changed = [...audit.own, ...audit.strays.map(({ path }) => path)];
  const told = desk.files[task.prompt ?? ''] ?? '';
  const isOwn = (path: string): boolean => ownedBy(pin.contract.owns)(path) || changed.includes(path);
  if (
    run.timedOut ||
    named.length === 0 ||
    named.some((file) => isOwn(file.path) || !isUnrelated(file, told, changed))
  ) {
    return null;
  }
  const before = await withCopy(tree, audit.base.tree, (cwd) =>
    runCommand(desk, run.command, {
      cwd,
      task: `${task.id}-before`,
      timeoutSeconds: pin.config.checkTimeoutSeconds,
    }),
  );
  const files = named.map(({ path }) => path);
  return before.exit === run.exit && sameFailure(run.output, before.output, files)
    ? `Its check fails in ${listed(files)}, outside its files, and failed the same way before it began.`
    : null;
}
