// The states in which many actions cannot begin.
import { taskSubject } from '../../model/display/format';
import { tasksOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isLive } from '../../model/run';
import { isBusy, type State, type Task } from '../../model/state';
import type { JobView } from './job-view';

export function refuseWhileBusy(state: State): void {
  refuseIfAtWork(tasksOf(state).find(({ status }) => isBusy(status)));
}

export function refuseIfAtWork(task: Task | undefined): void {
  if (task) throw new Refusal(`${taskSubject(task.id)} is still at work. Let it finish, or stop it.`);
}

export function refuseBrokenConfig({ job }: JobView): void {
  const broken = job.problems.find(({ code }) => code === 'config');
  if (broken) throw new Refusal(`${broken.file}: ${broken.message}`, 'setup');
}

export function refuseDuringRun({ state }: JobView): void {
  if (isLive(state.run))
    throw new Refusal(
      'An unattended run is going on here. "brigade watch" follows it, and "brigade stop" ends it.',
    );
}
