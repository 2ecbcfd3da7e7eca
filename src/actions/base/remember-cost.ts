import { noteJobCost } from '../../io/store/job-costs';
import { isBuilt, piecesOf } from '../../model/queries';
import type { RepoJobView } from './job-view';

/** Notes what a built job has cost, for the estimate before later runs. */
export function rememberCost({ state, repo, history }: RepoJobView): void {
  const pieces =
    state.kind === 'unsplit' ? 1 : piecesOf(state).filter(({ attempts }) => attempts.length > 0).length;
  if (state.cost && pieces > 0 && isBuilt(state))
    noteJobCost(`${repo.state} ${history.job}`, { cost: state.cost, pieces, at: Date.now() });
}
