import { parseTaskId, type TaskId, taskName } from '../model/task-id';

/** The first thing said in a task's chat. The public Brigade skill prints the same form. */
export function sentenceFor(task: TaskId, prompt: string): string {
  return `Do brigade ${taskName(task)}: follow ${prompt}`;
}

/** The task that a typed sentence asks for. It must lead the message: quoting it starts nothing. */
export function taskInSentence(text: string): TaskId | null {
  const match =
    /^\s*["“]?do brigade (?:piece (\d+[a-z]?)|(review|fix)[ -](final|proof|w\d+|wave-\d+))\b/i.exec(text);
  if (!match) return null;
  const [, piece, role, subject] = match;
  return parseTaskId(piece ?? `${role}-${subject}`);
}

/** For a planner that has the skill in its conversation. Invoking the skill again would pay for its text twice. */
export const PLAN_ON =
  'Now act as for "/brigade:brigade next", from the text of the skill above: do not load it again. Other sessions may have changed files since you read them.';

export function plannerSentence(request: string): string {
  // The plugin's full name: a user's own skill called brigade would take over the short one.
  return `/brigade:brigade ${request}`;
}
