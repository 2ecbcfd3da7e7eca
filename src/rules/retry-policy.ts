import { oneLine } from '../model/display/format';
import type { Interruption } from '../model/failure';
import { isWeaker, type Model, MODELS } from '../model/models';

interface Policy {
  /** On the same model. The agent has usually retried by itself before Brigade hears of it. */
  retries: number;
  /** The wait before the first retry. It doubles with each. */
  seconds: number;
  /** Once the retries are used up, the model rests this long and another may stand in. */
  cooldownMinutes?: number;
  /** No session could do better, so the whole run stops. */
  stopsRun?: boolean;
  says: string;
}

export const POLICIES: Record<Interruption['kind'], Policy> = {
  auth: {
    retries: 0,
    seconds: 0,
    stopsRun: true,
    says: 'Claude Code is not signed in. Run "claude auth login", or correct ANTHROPIC_API_KEY.',
  },
  billing: {
    retries: 0,
    seconds: 0,
    stopsRun: true,
    says: 'The account has no credit left. Add credit, or sign in to another with "claude auth login".',
  },
  'rate-limit': { retries: 2, seconds: 10, cooldownMinutes: 5, says: 'A rate limit was reached.' },
  'plan-limit': { retries: 8, seconds: 2, stopsRun: true, says: "The plan's limit is reached." },
  overloaded: { retries: 3, seconds: 2, cooldownMinutes: 5, says: 'The model is overloaded.' },
  timeout: { retries: 3, seconds: 2, cooldownMinutes: 5, says: 'The API did not answer.' },
  'model-not-found': {
    retries: 0,
    seconds: 0,
    cooldownMinutes: 60,
    says: 'This account cannot use the model. Choose another for the piece, or list one in "fallbackModels".',
  },
  'context-overflow': {
    retries: 2,
    seconds: 0,
    says: 'Its context is full. A fresh session can go on from its files.',
  },
  effort: { retries: 1, seconds: 0, says: 'The model rejects the effort setting.' },
  unknown: { retries: 2, seconds: 2, says: 'The API call failed.' },
  died: { retries: 3, seconds: 1, says: 'Its session ended before it was done.' },
  stalled: { retries: 2, seconds: 0, says: 'It fell silent.' },
  'no-start': { retries: 1, seconds: 1, stopsRun: true, says: 'Its session could not start.' },
  unguarded: { retries: 0, seconds: 0, stopsRun: true, says: 'It would have worked unguarded.' },
  handoff: {
    retries: 8,
    seconds: 0,
    says: 'It has filled one context after another, so it is too big for one piece.',
  },
  asked: { retries: 0, seconds: 0, says: 'It has a question.' },
  stopped: { retries: 0, seconds: 0, says: 'You stopped it.' },
  budget: { retries: Infinity, seconds: 0, says: 'Its share of the budget is spent.' },
  ended: { retries: Infinity, seconds: 0, says: 'The run ended.' },
};

const LONGEST_BACKOFF_MS = 60_000;
/** An outage is waited out this many times. */
const MOST_COOLDOWNS = 3;
/** For a plan limit that names no reset. */
const UNKNOWN_RESET_MS = 30 * 60_000;

export interface ModelCooldown {
  model: Interruption['model'];
  kind: Interruption['kind'];
  until: number;
}

/** An agent that has spent minutes on retries of its own has used one of Brigade's too. */
const weightOf = ({ retried = 0 }: Interruption): number => (retried >= 5 ? 2 : 1);

/** The rests that one task's failures have earned each model. */
export function cooldownsAfter(cuts: Interruption[]): ModelCooldown[] {
  const tries = new Map<string, number>();
  return cuts.flatMap((cut) => {
    const { model, kind } = cut;
    const { retries, cooldownMinutes: restMinutes } = POLICIES[kind];
    const tried = (tries.get(`${model} ${kind}`) ?? 0) + weightOf(cut);
    tries.set(`${model} ${kind}`, tried > retries ? 0 : tried);
    if (!restMinutes || tried <= retries) return [];
    return { model, kind, until: Math.max(cut.at + restMinutes * 60_000, cut.resetsAt ?? 0) };
  });
}

export interface RetryInput {
  /** The attempt's own model. It always may run. */
  model: Model;
  /** The task's cuts since its last result. */
  interruptions: Interruption[];
  /** Those of every task. */
  cooldowns: ModelCooldown[];
  fallbackModels: Model[] | undefined;
  now: number;
}

export type Recovery =
  { at: number; model: Model; noEffort: boolean; reason: string } | { giveUp: string; stopsRun: boolean };

/** When and on what a task goes on. It is a function of the journal, so any process comes to the same answer. */
export function recoveryFor({
  model,
  interruptions: cuts,
  cooldowns: rests,
  fallbackModels,
  now,
}: RetryInput): Recovery {
  const last = cuts.at(-1);
  const policy = last && POLICIES[last.kind];
  const alike = cuts.filter((cut) => cut.kind === last?.kind && cut.model === last.model);
  const giveUp = { giveUp: last ? explain(last) : '', stopsRun: policy?.stopsRun ?? false };
  const tries = alike.reduce((sum, cut) => sum + (last?.kind === 'plan-limit' ? 1 : weightOf(cut)), 0);
  if (policy && !policy.cooldownMinutes && tries > policy.retries) return giveUp;
  if (cooldownsAfter(cuts).filter((rest) => rest.model === model).length > MOST_COOLDOWNS) return giveUp;

  const restOf = (candidate: Model): ModelCooldown | undefined =>
    rests.filter((rest) => rest.model === candidate && rest.until > now).sort((a, b) => b.until - a.until)[0];
  const chain = [model, ...(fallbackModels ?? MODELS.filter((other) => isWeaker(model, other)))];
  const free = chain.find((candidate) => !restOf(candidate));
  const noEffort = cuts.some(({ kind }) => kind === 'effort');
  if (!free) {
    // An hour's wait will not give the account a model.
    const [first] = chain
      .flatMap((candidate) => restOf(candidate) ?? [])
      .filter(({ kind }) => kind !== 'model-not-found')
      .sort((a, b) => a.until - b.until);
    if (!first) return { giveUp: POLICIES['model-not-found'].says, stopsRun: false };
    return { at: first.until, model, noEffort, reason: POLICIES[first.kind].says };
  }
  const at = last && last.model === free ? retryTime(last, alike.length) : 0;
  return {
    at,
    model: free,
    noEffort,
    reason: last?.kind === 'unknown' ? explain(last) : (policy?.says ?? ''),
  };
}

function retryTime(cut: Interruption, tries: number): number {
  const longest = Math.min(LONGEST_BACKOFF_MS, POLICIES[cut.kind].seconds * 1000 * 2 ** (tries - 1));
  // The failure's own milliseconds are the dice: workers that failed together do not come back together.
  const backoff = longest * (0.5 + (cut.at % 1000) / 2000);
  const reset = cut.resetsAt ?? (cut.kind === 'plan-limit' ? cut.at + UNKNOWN_RESET_MS : 0);
  return Math.ceil(Math.max(cut.at, reset) + backoff);
}

/** The cause and the fix, then the agent's own words. */
export function explain({ kind, message }: Pick<Interruption, 'kind' | 'message'>): string {
  const { says } = POLICIES[kind];
  const speaksForItself = [
    'asked',
    'stopped',
    'unguarded',
    'ended',
    'plan-limit',
    'unknown',
    'no-start',
    'stalled',
  ].includes(kind);
  if (!message || message === says || kind === 'handoff') return says;
  return speaksForItself ? oneLine(message, 600) : `${says} (${oneLine(message, 200)})`;
}
