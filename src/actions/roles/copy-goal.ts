// Puts the user's goal into the record, so that no model is paid to type it again.
import { join, resolve } from 'node:path';
import { exists, readText, remove, writeText } from '../../io/files';
import { statOf } from '../../io/paths';
import { JOB_DIR } from '../../model/job';
import { withGoal } from '../../plan/edit/edit-goal';
import { redacted } from '../base/find-secrets';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { writeRecord } from '../base/write-record';

const MOST_SPEC_BYTES = 1024 ** 2;
/** Where a spec goes that has too many lines to be quoted. */
const SPEC = `${JOB_DIR}/spec.md`;

const keptGoal = ({ repo }: RepoJobView): string => join(repo.state, 'goal.md');

/** The goal's words, or those of the spec that it names. Null where that is not UTF-8 text, such as a PDF. */
function goalText({ root }: RepoJobView, goal: string): string | null {
  const file = resolve(root, goal);
  const stat = statOf(file);
  if (!stat?.isFile()) return goal;
  const text = stat.size <= MOST_SPEC_BYTES ? readText(file)?.trim() : null;
  if (!text || /^%PDF|[\0\uFFFD]/.test(text)) return null;
  // Its first line names a job that is done in one session, which front matter or a comment cannot.
  return /^[#\p{L}\p{N}]/u.test(text) ? text : `As ${goal} says\n\n${text}`;
}

/** Keeps the goal as the planner is given it, since the job may well change its spec. False if it cannot be copied. */
export function keepGoal(view: RepoJobView, goal: string, isResumed: boolean): boolean {
  if (isResumed) return exists(keptGoal(view));
  const text = goalText(view, goal);
  if (text === null) remove(keptGoal(view));
  else writeText(keptGoal(view), text, 0o600);
  return text !== null;
}

/** Adds the kept goal to a first plan that lacks it. Returns a fresh view. */
export async function copyGoal(view: RepoJobView): Promise<RepoJobView> {
  const kept = readText(keptGoal(view));
  if (kept === null) return view;
  const text = await redacted(view, kept);
  const pointer = `${text.split('\n', 1)[0]}\n\nThe whole goal is in ${SPEC}. Read it.`;
  writeRecord(view, withGoal(view.files, text) ?? { [SPEC]: `${text}\n`, ...withGoal(view.files, pointer) });
  remove(keptGoal(view));
  return loadRepoJob(view);
}
