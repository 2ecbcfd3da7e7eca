// The open comments on a finished job's pull request, as the goal of a follow-up.
import { findGh, askForComments } from '../../io/git/forge';
import type { Workspace } from '../../io/workspace';
import type { FinishedJob } from '../../model/job-folder';
import { MOST_GOAL_CHARACTERS } from '../../model/job';
import { Refusal } from '../../model/refusal';
import { readPullRequest, commentsAsGoal } from '../../text/pull-request-comments';
import { loadRepoJob } from '../base/job-view';

export const canReadComments = (): boolean => findGh() !== null;

export async function commentsGoal(workspace: Workspace, { name, branch }: FinishedJob): Promise<string> {
  const view = loadRepoJob(workspace);
  const gh = findGh();
  if (!gh)
    throw new Refusal(
      "gh is not installed, so the pull request's comments cannot be read. Paste them instead.",
      'setup',
    );
  const pullRequest = branch && readPullRequest(await askForComments(gh, view.repo, branch));
  if (!pullRequest) throw new Refusal(`${branch ?? name} has no open pull request.`);
  if (pullRequest.comments.length === 0) throw new Refusal(`${pullRequest.url} has no open comments.`);
  return commentsAsGoal(pullRequest, MOST_GOAL_CHARACTERS);
}
