// Puts the user's goal into the record, so that no model is paid to type it again.
import { resolve } from 'node:path';
import { readText } from '../../io/files';
import { statOf } from '../../io/paths';
import { withGoal } from '../../plan/edit/edit-goal';
import { redacted } from '../base/find-secrets';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { writeRecord } from '../base/write-record';

const MOST_SPEC_BYTES = 1024 ** 2;

/** The goal's words, or those of the spec that it names. Null where that is not text, such as a PDF. */
export function goalText({ root }: RepoJobView, goal: string): string | null {
  const file = resolve(root, goal);
  const stat = statOf(file);
  if (!stat?.isFile()) return goal;
  const text = stat.size <= MOST_SPEC_BYTES ? readText(file) : null;
  return text?.trim() && !/^%PDF|\0/.test(text) ? text : null;
}

/** Adds the goal to a first plan that lacks it. Returns a fresh view. */
export async function copyGoal(view: RepoJobView, goal: string): Promise<RepoJobView> {
  const text = goalText(view, goal);
  const edited = text === null ? {} : withGoal(view.files, await redacted(view, text));
  if (Object.keys(edited).length === 0) return view;
  writeRecord(view, edited);
  return loadRepoJob(view);
}
