// An arm is a way to get a task done. `run(trial)` works in `trial.cwd`, and returns `{ cost, stoppedBy }` or throws
// TrialInterrupted. `stoppedBy` is 'cap', 'time', 'error', or null for work that came to its own end.
// `fingerprint(setup)` is all that the arm's results depend on, beyond the task and the shared set-up.
import { brigade } from './brigade.mjs';
import { review, single } from './sessions.mjs';

export const ARMS = { single, review, brigade };
