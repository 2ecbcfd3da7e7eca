// The rows of the screen before a run that say where it works, and what that means for the user's files.
import { isAncestor } from '../../io/git/branch';
import { currentBranch } from '../../io/git/head';
import { listed, oneLine } from '../../model/display/format';
import type { FinishedJob } from '../../model/job-folder';
import { isLive, type PreflightRow } from '../../model/run';
import { jobsOf, jobName } from '../job-folders/list-jobs';
import { branchFor } from '../job/job-branch';
import type { Place } from './place-run';

const COMMITS =
  'Each verified piece is committed there, and so is .brigade/ until you finish the job, unless git ignores it.';

/** `dirty` are the user's uncommitted files that the job could meet. */
export async function placeRows(place: Place, goal: string, dirty: string[]): Promise<PreflightRow[]> {
  const rows = place.kind === 'new-folder' ? besideRows(place, dirty) : await presentRows(place, goal, dirty);
  const others = jobsOf(place.view).filter(({ state }) => isLive(state.run));
  const lines = [
    `${listed(others.map(jobName), 8)}. All runs share one limit on workers: the highest of theirs.`,
  ];
  return others.length > 0 ? [...rows, { name: 'Also running', lines }] : rows;
}

function besideRows(
  { folder, view }: Extract<Place, { kind: 'new-folder' }>,
  dirty: string[],
): PreflightRow[] {
  const unseen = dirty.filter((path) => path !== folder.spec);
  const from = folder.isNew ? `, a new branch from ${currentBranch(view.repo) ?? 'HEAD'}` : '';
  const rows: (PreflightRow | false)[] = [
    {
      name: 'Works in',
      choice: 'here',
      lines: [
        'A folder of its own. Your checkout, branch and index stay as they are, and you can go on working.',
        'A project check that fails there is tried once in your checkout. If the project works only there, the job moves there, unless you have worked there since.',
      ],
    },
    { name: 'Branch', lines: [`${folder.branch}${from}. ${COMMITS}`] },
    unseen.length > 0 && {
      name: 'Not seen by the job',
      lines: [
        listed(unseen, 20),
        'Your changes to these are not committed. Commit them first, or work here instead.',
      ],
      warning: true,
    },
  ];
  return rows.filter((row) => row !== false);
}

async function presentRows(
  { view, request, whyHere }: Extract<Place, { kind: 'present' }>,
  goal: string,
  dirty: string[],
): Promise<PreflightRow[]> {
  const branch = await branchFor(view, goal);
  const rows: (PreflightRow | false)[] = [
    {
      name: 'Works in',
      choice: request.here && request.job ? 'beside' : undefined,
      lines: [
        view.repo.jobFolder ? `Its own folder, ${view.root}` : `Your checkout. ${whyHere ?? ''}`.trim(),
      ],
    },
    {
      name: 'Branch',
      lines: [
        `${branch.name}${branch.isNew ? ', a new branch that your checkout switches to' : ''}. ${COMMITS}`,
      ],
    },
    dirty.length > 0 && {
      name: 'Your uncommitted files',
      lines: [
        listed(dirty, 20),
        `${request.job ? 'Workers may' : 'Pieces own these and may'} change them, but they are never committed.`,
      ],
      warning: true,
    },
  ];
  return rows.filter((row) => row !== false);
}

export async function followsRow(place: Place, { goal, tip }: FinishedJob): Promise<PreflightRow> {
  const start =
    place.kind === 'new-folder' && !place.folder.isNew ? `refs/heads/${place.folder.branch}` : 'HEAD';
  const hasWork = !tip || (await isAncestor(place.view.repo, tip, start).catch(() => false));
  const lacks =
    'It starts from a commit that lacks the last one of that job. Unless that was squashed or rebased, its work is not there.';
  const lines = [
    `${oneLine(goal)}. The planner starts from that job's map and decisions.`,
    ...(hasWork ? [] : [lacks]),
  ];
  return { name: 'Follows', lines, warning: !hasWork };
}
