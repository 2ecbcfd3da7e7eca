// What a page is told of the other jobs, and of what may become of its own.
import { summaryOfJob, finishedJobsOf } from '../../actions/job-folders/list-jobs';
import { canReadComments } from '../../actions/job/follow-up';
import type { Verb } from '../../model/intent';
import type { FinishedJob } from '../../model/job-folder';
import type { ToPage } from '../../model/protocol';
import { steeringSteps } from '../../rules/palette-steps';
import type { Project } from '../project';
import type { Projects } from '../projects';

const MOST_FINISHED = 3;

export function jobsForPage(
  projects: Projects,
  project: Project,
): Pick<ToPage, 'steeringSteps' | 'jobs' | 'finishedJobs' | 'canReadComments'> {
  const beside = projects.jobsBeside(project);
  const finishedJobs = finishedBeside(projects, project).slice(0, MOST_FINISHED);
  return {
    steeringSteps: steeringSteps(project.view.state).filter(({ verb }) => isOfferedIn(project, verb)),
    jobs: beside.some((each) => each !== each.home)
      ? beside.map(({ view, folder }) => ({ ...summaryOfJob(view), folder: folder.uri.toString() }))
      : [],
    finishedJobs,
    canReadComments: finishedJobs.length > 0 && canReadComments(),
  };
}

export function finishedBeside(projects: Projects, project: Project): FinishedJob[] {
  const { view } = project.home;
  const open = projects.jobsBeside(project).map((each) => each.view);
  return finishedJobsOf(view, open).filter(({ prefix }) => prefix === view.repo?.prefix);
}

/** A window that is open on a job's own folder cannot take that folder away, or open it again. */
export const isOfferedIn = (project: Project, verb: Verb): boolean =>
  project.home !== project || !['check-out', 'discard', 'show-window'].includes(verb);
