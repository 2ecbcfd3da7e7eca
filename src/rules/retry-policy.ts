import { oneLine } from '../model/display/format';
import type { Interruption } from '../model/failure';
import { isWeaker, type Model, MODELS } from '../model/models';
import { BUDGET_SPENT } from '../model/ticket';

interface Policy {
  /** How often to retry on the same model. The agent has usually retried by itself before that. */
  retries: number;
  /** The wait before the first retry. It doubles with each. */
  seconds: number;
  /** Once the retries are used up, the model cools down for this long, and another may stand in. */
  cooldownMinutes?: number;
  /** No session could do better, so the whole run stops. */
  stopsRun?: boolean;
  /**
   * An unattended run retries every kind. With `headless`, a headless session that a person started is
   * retried too. With `chat`, so is a chat, since the person has nothing more to say in it.
   */
  alsoRetried?: 'headless' | 'chat';
  says: string;
  /** What the person can do about it. */
  fix?: string;
}

export const POLICIES: Record<Interruption['kind'], Policy> = {
  auth: {
    retries: 0,
    seconds: 0,
    stopsRun: true,
    says: 'Claude Code is not signed in.',
    fix: 'Run "claude auth login", or correct ANTHROPIC_API_KEY.',
  },
  billing: {
    retries: 0,
    seconds: 0,
    stopsRun: true,
    says: 'The account has no credit left.',
    fix: 'Add credit, or sign in to another with "claude auth login".',
  },
  'rate-limit': {
    retries: 2,
    seconds: 10,
    cooldownMinutes: 5,
    alsoRetried: 'headless',
    says: 'A rate limit was reached.',
  },
  'plan-limit': { retries: 8, seconds: 2, stopsRun: true, says: "The plan's limit is reached." },
  overloaded: {
    retries: 3,
    seconds: 2,
    cooldownMinutes: 5,
    alsoRetried: 'headless',
    says: 'The model is overloaded.',
  },
  timeout: {
    retries: 3,
    seconds: 2,
    cooldownMinutes: 5,
    alsoRetried: 'headless',
    says: 'The API did not answer.',
  },
  'model-not-found': {
    retries: 0,
    seconds: 0,
    cooldownMinutes: 60,
    alsoRetried: 'headless',
    says: 'This account cannot use the model.',
    fix: 'Choose another for the piece, or list one in "fallbackModels".',
  },
  'context-overflow': {
    retries: 2,
    seconds: 0,
    alsoRetried: 'headless',
    says: 'Its context is full.',
    fix: 'A fresh session can go on from its files.',
  },
  effort: { retries: 1, seconds: 0, alsoRetried: 'headless', says: 'The model rejects the effort setting.' },
  unknown: { retries: 2, seconds: 2, alsoRetried: 'headless', says: 'The API call failed.' },
  died: { retries: 3, seconds: 1, says: 'Its session ended before it was done.' },
  stalled: { retries: 2, seconds: 0, says: 'It fell silent.' },
  'no-start': { retries: 1, seconds: 1, stopsRun: true, says: 'Its session could not start.' },
  unguarded: { retries: 0, seconds: 0, stopsRun: true, says: 'It would have worked unguarded.' },
  handoff: {
    retries: 8,
    seconds: 0,
    alsoRetried: 'chat',
    says: 'It has filled one context after another, so it is too big for one piece.',
  },
  asked: { retries: 0, seconds: 0, says: 'It has a question.' },
  stopped: { retries: 0, seconds: 0, says: 'You stopped it.' },
  budget: { retries: Infinity, seconds: 0, says: BUDGET_SPENT },
  ended: { retries: Infinity, seconds: 0, says: 'The run ended.' },
};

const LONGEST_BACKOFF_MS = 60_000;
/** How many cooldowns of its own model a task waits out before it gives up. */
const MOST_COOLDOWNS = 3;
/** How long to wait after a plan limit that gives no reset time. */
const UNKNOWN_RESET_MS = 30 * 60_000;

export interface ModelCooldown {
  model: Interruption['model'];
  kind: Interruption['kind'];
  until: number;
}

/** How many tries an interruption uses up: two if the agent had already retried five times by itself. */
const weightOf = ({ retried = 0 }: Interruption): number => (retried >= 5 ? 2 : 1);

/** The model cooldowns that follow from one task's interruptions. */
export function cooldownsAfter(interruptions: Interruption[]): ModelCooldown[] {
  const tries = new Map<string, number>();
  return interruptions.flatMap((interruption) => {
    const { model, kind } = interruption;
    const { retries, cooldownMinutes } = POLICIES[kind];
    const tried = (tries.get(`${model} ${kind}`) ?? 0) + weightOf(interruption);
    tries.set(`${model} ${kind}`, tried > retries ? 0 : tried);
    if (!cooldownMinutes || tried <= retries) return [];
    return {
      model,
      kind,
      until: Math.max(interruption.at + cooldownMinutes * 60_000, interruption.resetsAt ?? 0),
    };
  });
}

export interface RetryInput {
  /** The attempt's own model. It is tried first, whatever `fallbackModels` says. */
  model: Model;
  /** The task's interruptions since its last result. */
  interruptions: Interruption[];
  /** The cooldowns caused by all tasks, not only this one. */
  cooldowns: ModelCooldown[];
  fallbackModels: Model[] | undefined;
  now: number;
}

export type Recovery =
  | { kind: 'retry'; at: number; model: Model; noEffort: boolean; reason: string }
  | { kind: 'give-up'; reason: string; stopsRun: boolean };

/**
 * Decides when and on which model an interrupted task is retried, or that it gives up. It uses no randomness,
 * so every process comes to the same answer.
 */
export function recoveryFor({ model, interruptions, cooldowns, fallbackModels, now }: RetryInput): Recovery {
  const last = interruptions.at(-1);
  const policy = last && POLICIES[last.kind];
  const alike = interruptions.filter(
    (interruption) => interruption.kind === last?.kind && interruption.model === last.model,
  );
  const giveUp: Recovery = {
    kind: 'give-up',
    reason: last ? explain(last) : '',
    stopsRun: policy?.stopsRun ?? false,
  };
  const tries = alike.reduce(
    (sum, interruption) => sum + (last?.kind === 'plan-limit' ? 1 : weightOf(interruption)),
    0,
  );
  if (policy && !policy.cooldownMinutes && tries > policy.retries) return giveUp;
  if (cooldownsAfter(interruptions).filter((cooldown) => cooldown.model === model).length > MOST_COOLDOWNS)
    return giveUp;

  const cooldownOf = (candidate: Model): ModelCooldown | undefined =>
    cooldowns
      .filter((cooldown) => cooldown.model === candidate && cooldown.until > now)
      .sort((a, b) => b.until - a.until)[0];
  const chain = [model, ...(fallbackModels ?? MODELS.filter((other) => isWeaker(model, other)))];
  const free = chain.find((candidate) => !cooldownOf(candidate));
  const noEffort = interruptions.some(({ kind }) => kind === 'effort');
  if (!free) {
    // Wait for the first cooldown to end. Waiting does not help with a model that the account cannot use.
    const [first] = chain
      .flatMap((candidate) => cooldownOf(candidate) ?? [])
      .filter(({ kind }) => kind !== 'model-not-found')
      .sort((a, b) => a.until - b.until);
    if (!first)
      return { kind: 'give-up', reason: explain({ kind: 'model-not-found', message: '' }), stopsRun: false };
    return { kind: 'retry', at: first.until, model, noEffort, reason: POLICIES[first.kind].says };
  }
  const at = last && last.model === free ? retryTime(last, alike.length) : 0;
  return {
    kind: 'retry',
    at,
    model: free,
    noEffort,
    reason: last?.kind === 'unknown' ? explain(last) : (policy?.says ?? ''),
  };
}

function retryTime(interruption: Interruption, tries: number): number {
  const longest = Math.min(LONGEST_BACKOFF_MS, POLICIES[interruption.kind].seconds * 1000 * 2 ** (tries - 1));
  // Jitter from the failure's own timestamp, so that workers that failed together do not retry together.
  const backoff = longest * (0.5 + (interruption.at % 1000) / 2000);
  const reset =
    interruption.resetsAt ?? (interruption.kind === 'plan-limit' ? interruption.at + UNKNOWN_RESET_MS : 0);
  return Math.ceil(Math.max(interruption.at, reset) + backoff);
}

/** Describes an interruption for the person: its cause, its fix, and the agent's own message. */
export function explain({ kind, message }: Pick<Interruption, 'kind' | 'message'>): string {
  const says = [POLICIES[kind].says, POLICIES[kind].fix].filter(Boolean).join(' ');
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
