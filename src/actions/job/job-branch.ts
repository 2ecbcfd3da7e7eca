import { freeBranch, isDefaultBranch } from '../../io/git/branch';
import { currentBranch } from '../../io/git/head';
import { slugOf } from '../../model/display/format';
import { redacted } from '../base/find-secrets';
import type { RepoJobView } from '../base/job-view';

/** The branch that a run commits to or Finish pushes, and whether it has to be made. */
export async function branchFor(view: RepoJobView, goal: string): Promise<{ name: string; isNew: boolean }> {
  const current = currentBranch(view.repo);
  if (current && !(await isDefaultBranch(view.repo, current))) return { name: current, isNew: false };
  return { name: await freeBranch(view.repo, `brigade/${await slugOfGoal(view, goal)}`), isNew: true };
}

export const slugOfGoal = async (view: RepoJobView, goal: string): Promise<string> =>
  slugOf(await redacted(view, goal.replace(/\.md$/i, '')));
