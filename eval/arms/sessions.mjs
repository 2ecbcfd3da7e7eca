// The arms without Brigade.
import { runSession } from './claude-session.mjs';

const reviewPrompt = (
  goal,
) => `Review the work in this repository, which was done after its first commit for the goal below.
Try each requirement, with edge inputs too. Change no file.
List each defect with its file and a way to see it. End with the line "VERDICT: CLEAN" or "VERDICT: DEFECTS".

${goal}`;

const fixPrompt = (
  goal,
  findings,
) => `Fix the defects that a review found in this repository. Its findings come first, then the goal of the work.

${findings}

${goal}`;

const NO_EDITS = '--disallowedTools=Edit,Write,NotebookEdit';

/** A review with no clear verdict gets a fix too. */
const isClean = (answer) => [...answer.matchAll(/VERDICT:\W*(CLEAN|DEFECTS)/g)].at(-1)?.[1] === 'CLEAN';

export const single = {
  fingerprint: ({ model }) => [model],
  run: (trial) => runSession(trial, trial.goal),
};

/** Three fresh sessions, which share the trial's cap and time. */
export const review = {
  fingerprint: ({ model }) => [model, reviewPrompt(''), fixPrompt('', ''), NO_EDITS],
  async run(trial) {
    const built = await runSession(trial, trial.goal);
    if (built.stoppedBy) return built;
    const reviewed = await runSession(trial, reviewPrompt(trial.goal), {
      spent: built.cost,
      flags: [NO_EDITS],
    });
    if (reviewed.stoppedBy || isClean(reviewed.answer)) return reviewed;
    return runSession(trial, fixPrompt(trial.goal, reviewed.answer), { spent: reviewed.cost });
  },
};
