import { isContextFull } from '../guards/context-window';
import { ownedBy } from '../guards/file-writes';
import { interruptionKind } from '../history/session-history';
import type { TaskHistory } from '../history/task-history';
import type { Config } from '../model/config';
import type { Context, Role } from '../model/events';
import { type Entry, JOB_DIR } from '../model/job';
import { type Gate, hasPassed, isBusy, isDone, type UnownedFile, type Task } from '../model/state';
import type { TaskId } from '../model/task-id';
import { attemptsOf, nextAttemptOf, retryModel } from './next-attempt';
import {
  type Facts,
  isOpen,
  isUnguarded,
  type StatusAndNote,
  statusAtRest,
  statusInFlight,
} from './task-status';

/** What the plan, or Brigade itself, asks of a task. */
export type Assignment = Pick<
  Task,
  | 'id'
  | 'title'
  | 'wave'
  | 'model'
  | 'effort'
  | 'reason'
  | 'owns'
  | 'adds'
  | 'checks'
  | 'covers'
  | 'doneWhen'
  | 'prompt'
  | 'reported'
>;

export interface DeriveContext {
  facts: Facts;
  config: Config;
  lastEntry(task: TaskId): Entry | undefined;
  owners(path: string): TaskId[];
  gates: Gate[];
}

/** Builds a task's state. `unstarted` gives the status if neither the journal nor progress.md shows work. */
export function deriveTask(
  assignment: Assignment,
  role: Role,
  history: TaskHistory,
  context: DeriveContext,
  unstarted: () => StatusAndNote,
): Task {
  const { facts } = context;
  const { id, title, wave, model, effort, reason, covers, doneWhen, prompt } = assignment;
  const last = context.lastEntry(assignment.id);
  const session = history.sessions.at(-1);
  const contract = history.pin?.contract ?? assignment;
  const { status, note } =
    statusInFlight(history, facts) ?? statusAtRest(history, last, assignment.reported) ?? unstarted();
  const attempts = attemptsOf(history, facts);
  const startsOn = history.reopenedOn ?? model;
  const nextModel = retryModel(startsOn, history, attempts);
  const refusedByHook = status === 'failed' && history.result?.byHook !== undefined;
  const outside = (path: string): UnownedFile => ({
    path,
    owners: context.owners(path).filter((owner) => owner !== id),
    grantable: false,
  });
  const refused = session?.refused.length
    ? session.refused.filter((path) => !ownedBy(contract.owns)(path))
    : [];

  return {
    id,
    role,
    title,
    wave,
    model,
    effort,
    reason,
    covers,
    doneWhen,
    prompt,
    owns: contract.owns,
    adds: contract.adds ?? [],
    needs: null,
    checks: contract.checks,
    status,
    note,
    hold: null,
    interruption: status === 'interrupted' && session?.awaitsResult ? interruptionKind(session) : null,
    reported: last?.undone ? null : assignment.reported,
    attempts,
    nextModel,
    nextAttempt: nextAttemptOf(
      {
        role,
        status,
        model: history.sessions.length === 0 ? startsOn : model,
        effort,
        nextModel,
        refusedByHook,
      },
      history.sessions,
    ),
    doubts: (hasPassed(status) && history.result?.doubts) || [],
    remarks: (hasPassed(status) && history.result?.remarks) || [],
    weakened: hasPassed(status) && history.result?.weakened,
    lapsed: false,
    refusedByHook,
    strays: (status === 'accepted' || role === 'planner' ? [] : history.strays).map((stray) => ({
      ...stray,
      ...outside(stray.path),
    })),
    refused: refused.map(outside),
    reverted: history.reverts.map(({ strays }) => strays.map(({ path }) => path)).reverse(),
    checkRuns: history.result?.checks ?? [],
    files: history.files,
    changedSince: [],
    activity: history.sessions
      .flatMap(({ activity }) => activity)
      .slice(-40)
      .reverse(),
    session: isOpen(session, facts)
      ? {
          id: session.id,
          mode: session.mode,
          pid: session.launched?.pid ?? null,
          unguarded: isUnguarded(session, facts),
          unattended: session.unattended,
          hasChat: session.agent.hasChat,
          awaitsResult: session.awaitsResult,
        }
      : null,
    context:
      session?.context && !isDone(status) && !session.handoff?.file
        ? contextOf(session.context, history.pin?.config ?? context.config)
        : null,
    handedOff: Boolean(session?.handoff?.file) && status === 'interrupted',
    handled: false,
    parkedByUser: false,
    leftByRun: false,
    pinnedAt: history.pinnedAt,
    workAt: history.workAt,
    spans: isBusy(status)
      ? history.spans
      : history.spans.map((span) =>
          span.to === null && span.kind !== 'wait' ? { ...span, to: session?.heardAt ?? span.from } : span,
        ),
    worktree: history.pin?.worktree ?? null,
    worktreeStage: history.landed?.all ? 'landed' : history.prepared ? 'in-use' : 'unmade',
    hasChange: history.change !== null,
    committed: !history.committed ? 'no' : history.committed.left.length > 0 ? 'partly' : 'yes',
    commit: history.committed?.commit ?? null,
    discarded: history.discarded,
    planChanged: false,
    revised: null,
    steps: [],
    allows: [],
  };
}

function contextOf(context: Context, config: Config): Task['context'] {
  return {
    tokens: context.tokens,
    share: Math.min(1, context.tokens / context.window),
    full: isContextFull(context, config),
  };
}

export const READY: StatusAndNote = { status: 'ready', note: '' };
export const waiting = (note: string): StatusAndNote => ({ status: 'waiting', note });
export const BLANK = {
  wave: null,
  effort: null,
  reason: '',
  owns: [],
  adds: [],
  checks: [],
  covers: [],
  doneWhen: '',
  reported: null,
};
export const promptPath = (task: TaskId): string => `${JOB_DIR}/prompts/${task}.md`;
