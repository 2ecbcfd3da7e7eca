import type { Step } from '../intent';
import { inRecord } from '../job';
import type { Task } from '../state';

/** What can be done about some of a task's strays. The card and the quick fixes offer the same. */
export function straySteps(task: Task, paths: string[]): Step[] {
  const on = { task: task.id, paths };
  const all = paths.length > 1 ? ' all' : '';
  const grantable =
    task.role !== 'reviewer' && !paths.some((path) => inRecord(path) || path.startsWith('../'));
  const steps: (Step | false)[] = [
    paths.length === 1 && { ...on, verb: 'show-diff', label: 'Diff' },
    { ...on, verb: 'revert', label: `Revert${all}` },
    grantable && { ...on, verb: 'grant', label: `Grant${all} to ${task.id}` },
    !task.worktree && { ...on, verb: 'mine', label: paths.length > 1 ? 'All that was me' : 'That was me' },
  ];
  return steps.filter((step) => step !== false);
}

export function grantStep(task: Task, path: string): Step {
  return { verb: 'grant', task: task.id, paths: [path], label: 'Grant and continue' };
}

/** Strays by the command that made them. */
export function strayGroups(task: Task): { by: string | null; strays: Task['strays'] }[] {
  return [...new Set(task.strays.map(({ by }) => by))].map((by) => ({
    by,
    strays: task.strays.filter((stray) => stray.by === by),
  }));
}

export function dismissStep(item: string, dismissed: boolean): Step {
  return dismissed ? { verb: 'keep', item, label: 'Keep' } : { verb: 'dismiss', item, label: 'Dismiss' };
}

export const answerStep = ({ id }: Task): Step => ({ verb: 'answer', task: id, label: 'Answer' });
