// Gathers what a commit message is made from: the task, and the repository's convention.
import { messageRules, recentSubjects } from '../../io/git/commit-hooks';
import { currentBranch } from '../../io/git/head';
import type { Workspace } from '../../io/workspace';
import { taskWithId, earlierRoundsOf } from '../../model/queries';
import { isFix, isSuperseded, plainId, PLANNER, type TaskId, taskName, taskRef } from '../../model/task-id';
import { commitSubjectIn } from '../../plan/progress-entries';
import { asksForConventional, type CommitFacts, commitMessages } from '../../text/commit-message';
import { redacted } from '../base/find-secrets';
import { findTask, loadRepoJob, type RepoJobView } from '../base/job-view';

export async function messagesFor(view: RepoJobView, facts: CommitFacts): Promise<string[]> {
  const { repo } = view;
  // Redact first: a subject that was cut or lower-cased would hide its secret from the search.
  const title = await redacted(view, facts.title);
  const proposed = facts.proposed && (await redacted(view, facts.proposed));
  const [subjects, rules] = await Promise.all([recentSubjects(repo), messageRules(repo)]);
  return commitMessages(
    { ...facts, title, proposed },
    {
      subjects,
      enforced: asksForConventional(rules),
      branch: currentBranch(repo) ?? '',
    },
  );
}

/** The message that Brigade would give the task's commit, for the person to edit. */
export async function proposedMessage(workspace: Workspace, id: TaskId): Promise<string> {
  const view = loadRepoJob(workspace);
  return (await messagesFor(view, factsOf(view, id)))[0] ?? '';
}

export function factsOf(view: RepoJobView, id: TaskId): CommitFacts {
  const { job, files, history } = view;
  if (id === PLANNER) {
    const proposed = commitSubjectIn(files[job.reviews.find(({ prompt }) => prompt)?.prompt ?? ''] ?? '');
    const title = job.goal || (history.brief?.goal ?? '');
    return { proposed, title, kind: 'piece', paths: [], body: 'Brigade job, done in one session.' };
  }
  // The earlier work of a piece that was reopened is still that piece's.
  const { files: changed, status } = findTask(view, id);
  const task = (!isFix(id) && taskWithId(view.state, plainId(id))) || findTask(view, id);
  const entries = job.entries.filter((entry) => entry.task === task.id && !entry.stamp).reverse();
  const isRedone = !isSuperseded(id) && earlierRoundsOf(view.state, id).length > 0;
  // For a fix, use only its last entry: fixes of one review share an id, and their prompts quote others.
  const texts =
    task.role === 'fix' || isRedone
      ? entries.slice(0, 1).map(({ text }) => text)
      : [...entries.map(({ text }) => text), files[task.prompt ?? ''] ?? ''];
  const foundBy = taskRef(id).kind === 'wave-fix' ? 'the checks' : 'the review';
  return {
    proposed: texts.map(commitSubjectIn).find(Boolean) ?? null,
    title:
      task.role === 'fix'
        ? `Fix the defects found by ${foundBy}`
        : isRedone
          ? `Revise ${task.title || taskName(id)}`
          : (!view.state.removed.includes(task) && task.title) || `Add ${taskName(id)}`,
    kind: task.role === 'fix' ? 'fix' : 'piece',
    paths: changed.map(({ path }) => path),
    body: `Brigade ${taskName(id)}, ${status}.`,
  };
}

export function undoFacts(id: TaskId): CommitFacts {
  return { proposed: null, title: `Undo ${taskName(id)}`, kind: 'fix', paths: [], body: '' };
}
