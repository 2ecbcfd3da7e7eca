// Finds what the files have of a job and its branch has not.
import { ownedBy } from '../../guards/file-writes';
import { taskHistory } from '../../history/job-history';
import { headTree } from '../../io/git/commit';
import { LIST_UNLANDED } from '../../io/git/retain-trees';
import { pathsBetween } from '../../io/git/trees';
import { listed } from '../../model/display/format';
import type { LooseWork } from '../../model/finish';
import { tasksOf, worksOnFiles, piecesOf } from '../../model/queries';
import { isDone } from '../../model/state';
import { PLANNER, type TaskId, taskName } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { jobChange } from '../changes/job-diff';
import { factsOf, messagesFor, undoFacts } from '../commit/commit-facts';

/** What Finish leaves out of the branch besides loose work, and where that stays. */
export async function leftBehind(view: RepoJobView, loose: LooseWork[]): Promise<string[]> {
  const tasks = tasksOf(view.state).filter(worksOnFiles);
  const unfinished = tasks.filter(
    ({ status, hasChange, files }) => !isDone(status) && !hasChange && files.length > 0,
  );
  const known = new Set([
    ...loose.flatMap(({ files }) => files),
    ...unfinished.flatMap(({ files }) => files.map(({ path }) => path)),
  ]);
  const edited = (await looseFiles(view)).filter((path) => !known.has(path));
  return [
    ...tasks
      .filter(({ discarded }) => discarded)
      .map(({ id }) => `The work of ${taskName(id)} is no longer in your files.`),
    ...unfinished.map(({ id, worktreeStage }) =>
      worktreeStage === 'in-use'
        ? `The unfinished work of ${taskName(id)} goes with its worktree. Git keeps it: ${LIST_UNLANDED}`
        : `The unfinished work of ${taskName(id)} stays in your files, and is not committed.`,
    ),
    ...(edited.length > 0
      ? [`Your own changes to ${listed(edited, 8)} are not committed, so the branch lacks them.`]
      : []),
  ];
}

/** Drafting a commit's subject runs git, so without `withSubjects` each that can be committed is empty. */
export async function looseWork(view: RepoJobView, withSubjects = false): Promise<LooseWork[]> {
  const { job, state, history } = view;
  const subjectOf = async (id: TaskId, facts = factsOf): Promise<string> =>
    withSubjects ? ((await messagesFor(view, facts(view, id)))[0]?.split('\n')[0] ?? '') : '';
  const tasks = tasksOf(state)
    .filter((task) => task.refusedByHook || (task.hasChange && task.committed !== 'yes' && !task.discarded))
    .sort((a, b) => a.workAt - b.workAt);
  const undone = history.undoneInFilesOnly.filter((id) => !tasks.some((task) => task.id === id));
  const planner = taskHistory(view, PLANNER);
  const mayBeLoose = planner.change
    ? !planner.discarded && planner.committed?.left.length !== 0
    : !planner.committed;
  // If Brigade did not see the work being done, it cannot tell the job's files from the user's.
  const unseen = piecesOf(state).filter(({ status, hasChange }) => status === 'reported' && !hasChange);
  const isBuiltLoose = job.kind === 'unsplit' && mayBeLoose;
  const files = isBuiltLoose || unseen.length > 0 ? await looseFiles(view) : [];

  const loose: LooseWork[] = [];
  if (isBuiltLoose && (planner.change || files.length > 0))
    loose.push({ name: "the job's work", subject: planner.pin && (await subjectOf(PLANNER)), files });
  for (const { id, status, refusedByHook, files: own } of tasks) {
    const subject = isDone(status) || refusedByHook ? await subjectOf(id) : null;
    loose.push({ name: taskName(id), subject, files: own.map(({ path }) => path) });
  }
  for (const { id, owns } of unseen) {
    const own = files.filter(ownedBy(owns));
    if (own.length > 0) loose.push({ name: taskName(id), subject: null, files: own });
  }
  for (const id of undone)
    loose.push({
      name: `the undoing of ${taskName(id)}`,
      subject: await subjectOf(id, (_, task) => undoFacts(task)),
      files: [],
    });
  return loose;
}

async function looseFiles(view: RepoJobView): Promise<string[]> {
  const { before, after } = await jobChange(view);
  const loose = new Set(await pathsBetween(view.repo, await headTree(view.repo), after));
  return (await pathsBetween(view.repo, before, after)).filter((path) => loose.has(path));
}
