// The slow part of verifying a task, outside the job's lock: setup, its checks, and the experiments.
import { passed } from '../../guards/check-failures';
import { isManifest } from '../../guards/lock-files';
import { taskHistory } from '../../history/job-history';
import { digest } from '../../model/digest';
import type { Change, CheckRun, Findings, Pin } from '../../model/events';
import { isBlockingFailure } from '../../model/queries';
import type { Task } from '../../model/state';
import { remarksTo } from '../../model/steering';
import { redBefore } from '../../state/derive-checks';
import { journal, type RepoJobView } from '../base/job-view';
import type { RunLocation } from '../base/run-command';
import { snapshotOf } from '../base/task-folder';
import type { Audit } from '../changes/audit-changes';
import { runSetup } from '../worktrees/install-dependencies';
import { missingInWorktree, whyBroken } from './broken-check';
import { experimentOn } from './experiments';
import { evidenceFor, runCheck, withoutRecord } from './run-check';
import { searchWork } from './search-work';

export interface WorkToCheck {
  task: Task;
  pin: Pin;
  /** Null for work that has landed and is only being checked again, in the checkout. */
  audit: Audit | null;
  change: Change | null;
  ignored: string[];
  /** A worker has just ended its turn. */
  isFresh: boolean;
}

export interface Checked {
  runs: CheckRun[];
  /** The files that the checks ran on, without the record. */
  code: string;
  setupFailed: boolean;
  /** Why a failing check is not the worker's fault, if it is not. */
  broken: string | null;
  /** The files that a failing check needs and its worktree lacks. */
  missing: string[];
  findings: Findings;
}

export async function checkWork(view: RepoJobView, work: WorkToCheck, where: RunLocation): Promise<Checked> {
  const checked = await runChecks(view, work, where);
  const search =
    work.audit && work.change ? await searchWork(view, work.task.id, work.change, where.tree) : [];
  return { ...checked, runs: [...checked.runs, ...search] };
}

async function runChecks(view: RepoJobView, work: WorkToCheck, where: RunLocation): Promise<Checked> {
  const { task, pin, audit, change, ignored, isFresh } = work;
  const { owns, checks } = pin.contract;
  // Run setup after a manifest changed, so that the checks see new dependencies and the lock file is updated.
  const setup = isFresh && audit?.own.some(isManifest) ? await runSetup(view, where) : null;
  const tree = audit && !setup ? audit.now.tree : (await snapshotOf(view, where.tree, owns)).tree;
  const code = await withoutRecord(view, tree);
  const checked = {
    code,
    setupFailed: false,
    broken: null,
    missing: [],
    findings: { doubts: [], remarks: [] },
  };
  // A setup that already failed before the job says nothing about this work.
  if (setup && !passed(setup) && !view.history.baseline?.setupFails)
    return { ...checked, runs: [setup], setupFailed: true };

  const runs: CheckRun[] = [];
  for (const command of checks) {
    const known = isFresh && ignored.length === 0 ? evidenceFor(view, code, command) : undefined;
    const red = task.role === 'fix' ? redBefore(view, command) : undefined;
    runs.push(known && passed(known) ? known : await runCheck(view, command, where, tree, red));
  }
  const told = view.files[task.prompt ?? ''] ?? '';
  if (runs.some(isBlockingFailure)) {
    if (!audit) return { ...checked, runs };
    const attempted = { pin, audit, told, where };
    const missing = await missingInWorktree(view, attempted, runs);
    return {
      ...checked,
      runs,
      missing,
      broken: missing.length > 0 ? null : await whyBroken(view, attempted, runs),
    };
  }
  // A stray in an ignored file may turn out to be the check's own doing, so it does not put these off.
  if (!change || audit?.strays.some(({ kept }) => !kept)) return { ...checked, runs };

  const basis = digest(JSON.stringify([code, checks, told, ignored]));
  const { tried, answers } = taskHistory(view, task.id);
  if (tried?.basis === basis) return { ...checked, runs, findings: tried.findings };
  const prompt = [told, ...answers.map(({ text }) => text), ...remarksTo(view.state.steering, task.id)].join(
    '\n\n',
  );
  const green = runs.filter(passed).map(({ command }) => command);
  const findings = await experimentOn(view, { where, tree, checks: green, change, ignored, prompt });
  journal(view, { type: 'tried', task: task.id, basis, findings });
  return { ...checked, runs, findings };
}
