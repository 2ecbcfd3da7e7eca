import { isContextFull } from '../guards/context-window';
import { ownedBy } from '../guards/file-writes';
import type { TaskHistory } from '../history/task-history';
import type { Config } from '../model/config';
import type { Context, Role } from '../model/events';
import { type Entry, JOB_DIR } from '../model/job';
import { isWeaker, type Model, modelAbove, modelNamed } from '../model/models';
import { costOf } from '../model/queries';
import { type Attempt, type Gate, hasPassed, isBusy, isDone, type Task } from '../model/state';
import {
  type Facts,
  isOpen,
  isUnguarded,
  type StatusAndNote,
  statusAtRest,
  statusInFlight,
  wasUndone,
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
  | 'checks'
  | 'covers'
  | 'doneWhen'
  | 'prompt'
  | 'reported'
>;

export interface DeriveContext {
  facts: Facts;
  config: Config;
  lastEntry(task: string): Entry | undefined;
  owners(path: string): string[];
  gates: Gate[];
}

/** `unstarted` is its standing where neither the journal nor progress.md knows of any work. */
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
  const standing =
    statusInFlight(history, facts) ?? statusAtRest(history, last, assignment.reported) ?? unstarted();
  const attempts = attemptsOf(history, facts);
  const owners = (path: string): string[] => context.owners(path).filter((id) => id !== assignment.id);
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
    checks: contract.checks,
    status: standing.status,
    note: standing.note,
    reported: wasUndone(last) ? null : assignment.reported,
    attempts,
    nextModel: history.replanned
      ? assignment.model
      : history.result?.byHook === 'first'
        ? (attempts.at(-1)?.model ?? model)
        : nextModel(assignment.model, attempts),
    doubts: (hasPassed(standing.status) && history.result?.doubts) || [],
    remarks: (hasPassed(standing.status) && history.result?.remarks) || [],
    weakened: hasPassed(standing.status) && history.result?.weakened,
    lapsed: false,
    refusedByHook: standing.status === 'failed' && history.result?.byHook !== undefined,
    strays: (standing.status === 'accepted' ? [] : history.strays).map((stray) => ({
      ...stray,
      owners: owners(stray.path),
    })),
    refused: refused.map((path) => ({ path, owners: owners(path) })),
    reverted: history.reverted?.strays.map(({ path }) => path) ?? [],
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
        }
      : null,
    context:
      session?.context && !isDone(standing.status) && !session.handoff?.file
        ? contextOf(session.context, history.pin?.config ?? context.config)
        : null,
    handedOff: Boolean(session?.handoff?.file) && standing.status === 'interrupted',
    handled: false,
    spans: isBusy(standing.status)
      ? history.spans
      : history.spans.map((span) =>
          span.to === null && span.kind !== 'wait' ? { ...span, to: session?.heardAt ?? span.from } : span,
        ),
    worktree: history.pin?.worktree ?? null,
    hasChange: history.change !== null,
    committed: !history.committed ? 'no' : history.committed.left.length > 0 ? 'partly' : 'yes',
    commit: history.committed?.commit ?? null,
    planChanged: false,
    steps: [],
  };
}

function contextOf(context: Context, config: Config): Task['context'] {
  return {
    tokens: context.tokens,
    share: Math.min(1, context.tokens / context.window),
    full: isContextFull(context, config),
  };
}

/** A session that carries on after an interruption uses up no attempt. */
function attemptsOf(history: TaskHistory, facts: Facts): Attempt[] {
  const attempts: Attempt[] = [];
  for (const session of history.sessions) {
    const { ranOn, endedAt, awaitsResult: unsettled, failure } = session;
    // A person may have picked a stronger model in the chat. That rung is then used up too.
    const picked =
      session.standIn || session.interruptions.some((cut) => cut.model !== session.model)
        ? null
        : modelNamed(ranOn ?? '');
    const model = picked && isWeaker(session.model, picked) ? picked : session.model;
    const earlier = session.continues ? attempts.pop() : undefined;
    const pending = isOpen(session, facts) && !failure ? null : 'interrupted';
    attempts.push({
      model,
      effort: session.effort,
      ranOn: ranOn ?? earlier?.ranOn ?? null,
      outcome: unsettled ? pending : session.outcome,
      failure: session.outcome === 'failed' ? session.reason : null,
      startedAt: earlier?.startedAt ?? session.startedAt,
      cost: costOf([session, earlier ?? { cost: null }]),
      endedAt:
        session === history.sessions.at(-1) && !unsettled ? history.resultAt || session.heardAt : endedAt,
    });
  }
  return attempts;
}

/** One up from the last attempt, or further if a person has raised the plan's model meanwhile. */
function nextModel(planned: Model | null, attempts: Attempt[]): Model | null {
  const tried = attempts.at(-1)?.model ?? planned;
  const above = tried && modelAbove(tried);
  return above && planned && isWeaker(above, planned) ? planned : above;
}

export const READY: StatusAndNote = { status: 'ready', note: '' };
export const waiting = (note: string): StatusAndNote => ({ status: 'waiting', note });
export const BLANK = {
  wave: null,
  effort: null,
  reason: '',
  owns: [],
  checks: [],
  covers: [],
  doneWhen: '',
  reported: null,
};
export const promptPath = (task: string): string => `${JOB_DIR}/prompts/${task}.md`;
