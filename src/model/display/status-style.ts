import type { Step } from '../intent';
import type { Status, Task } from '../state';
import { PROOF, taskName, WHOLE_JOB } from '../task-id';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'quiet';

/** Each status has its own icon and words, so that it never rests on colour alone. */
export const STATUS_STYLES: Record<Status, { icon: string; tone: Tone; words: string }> = {
  waiting: { icon: 'circle-large-outline', tone: 'quiet', words: 'Waiting' },
  ready: { icon: 'play-circle', tone: 'quiet', words: 'Ready' },
  running: { icon: 'sync', tone: 'busy', words: 'Running' },
  checking: { icon: 'beaker', tone: 'busy', words: 'Checking' },
  'needs-you': { icon: 'bell', tone: 'warn', words: 'Needs you' },
  verified: { icon: 'pass-filled', tone: 'good', words: 'Verified' },
  unproven: { icon: 'unverified', tone: 'warn', words: 'Unproven' },
  reported: { icon: 'pass', tone: 'quiet', words: 'Reported' },
  accepted: { icon: 'thumbsup', tone: 'quiet', words: 'Accepted' },
  failed: { icon: 'error', tone: 'bad', words: 'Failed' },
  blocked: { icon: 'question', tone: 'warn', words: 'Blocked' },
  'check-broken': { icon: 'tools', tone: 'warn', words: 'Check broken' },
  conflict: { icon: 'git-merge', tone: 'warn', words: 'Conflict' },
  interrupted: { icon: 'debug-pause', tone: 'warn', words: 'Interrupted' },
};

export function heading({ id, role, title }: Task): string {
  return role === 'piece' ? `${id} ${title}` : title;
}

export const waveName = (number: number): string =>
  number === PROOF ? 'The final commit' : number === WHOLE_JOB ? 'The whole job' : `Wave ${number}`;

/** Adds the task's name to a step's label, for a button that is shown away from the task's card. */
export function withTaskName(step: Step): Step {
  if (step.verb === 'start') return { ...step, label: `Start piece ${step.task}` };
  if (step.verb === 'undo' && step.task) return { ...step, label: `Undo ${taskName(step.task)}` };
  const ofReview = step.verb === 'review' || step.verb === 'fix';
  return step.task && !ofReview ? { ...step, label: `${step.label}: ${taskName(step.task)}` } : step;
}
