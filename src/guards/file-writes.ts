import { belongsTo, taskSubject } from '../model/display/format';
import { CONTEXT, inRecord, PROGRESS } from '../model/job';
import { isWeaker, modelNamed } from '../model/models';
import { matcher, ownersOf } from '../model/path-patterns';
import { taskName } from '../model/task-id';
import type { Ticket } from '../model/ticket';
import { isLockOfOwned } from './lock-files';
import { isCache } from './tool-output';

/** The two files of the record that every worker adds lines to. */
export const isSharedNotes = (path: string): boolean => path === PROGRESS || path === CONTEXT;

/** No pattern, however wide, gives a worker the plan, the prompts or the settings that bind it. */
export function ownedBy(owns: string[]): (path: string) => boolean {
  const matches = matcher(owns);
  return (path) => matches(path) && (!inRecord(path) || path === CONTEXT);
}

/** Where a write would land once symlinks are resolved. `path` is relative to the session's workspace. */
export type Target =
  { place: 'project'; path: string } | { place: 'git' } | { place: 'checkout' } | { place: 'elsewhere' };

export interface WriteRefusal {
  /** For the worker. */
  reason: string;
  /** Set where a grant would let the write through. */
  path?: string;
}

/** `isIgnored` asks git, so it comes last: a write to an owned file costs no process. */
export function judgeWrite(
  ticket: Ticket,
  target: Target,
  runningOn: string,
  isIgnored: (path: string) => boolean,
): WriteRefusal | null {
  if (target.place === 'elsewhere') return null;
  if (ticket.role === 'planner') {
    const builds = target.place === 'project' && !inRecord(target.path);
    return builds && ticket.plansOnly
      ? { reason: 'The user has yet to approve this work. Write only the plan.' }
      : null;
  }
  const model = modelNamed(runningOn);
  if (ticket.mode === 'adopted' && model && isWeaker(model, ticket.model)) {
    return {
      reason: `${taskSubject(ticket.task)} needs ${ticket.model}, and this chat runs on ${model}. Stop, and ask the user to pick ${ticket.model} for this chat and then tell you to go on.`,
    };
  }
  if (target.place === 'git') return { reason: "Git's own folder is not yours to edit." };
  if (target.place === 'checkout') return { reason: stayInWorktree(ticket) };

  const { path } = target;
  if (ticket.role === 'reviewer' || ticket.role === 'adviser') {
    return { reason: 'You change no project file. Say in your answer what should change.' };
  }
  if (isSharedNotes(path) || ownedBy(ticket.owns)(path)) return null;
  if (inRecord(path)) {
    return {
      reason: `${path} is part of the job's record, which only the user and the planner change. If your files or your check are wrong, stop and say so.`,
    };
  }
  if (
    ticket.config.ownership === 'warn' ||
    isCache(path) ||
    isLockOfOwned(path, ticket.owns) ||
    isIgnored(path)
  ) {
    return null;
  }
  return {
    path,
    reason: `${path} ${belongsTo(ownersOf(ticket.others, path))}, and you are ${taskName(ticket.task)}. Do not change it by other means. The user has been shown this and can grant you the file. Go on with your own files; if you cannot finish without it, stop and say why you need it.`,
  };
}

const SHARED_VENV =
  "The Python environment is the user's, and an editable install would point it at your copy of the project for good. You need none: Python already imports the project from your copy.";

/** The user keeps editing their checkout, so a change there could never be pinned on a worktree's worker. */
export function judgeReach(ticket: Ticket, command: string): WriteRefusal | null {
  if (ticket.top === ticket.checkout) return null;
  if (/\bpip[\d.]* install\b[^;&|\n]*\s(-e|--editable)\b/.test(command)) return { reason: SHARED_VENV };
  const plain = command.replace(/["'\\]/g, '');
  const checkout = ticket.checkout.replace(/["'\\]/g, '');
  const reaches = plain
    .split(checkout)
    .slice(1)
    .some((rest) => !/^[\p{L}\p{N}_.-]/u.test(rest));
  return reaches ? { reason: stayInWorktree(ticket) } : null;
}

function stayInWorktree(ticket: Ticket): string {
  return `You work in ${ticket.cwd}, a copy of the project. ${ticket.checkout} is the user's checkout: leave it alone and use the same path in your copy.`;
}
