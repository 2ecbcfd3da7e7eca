// Words the job's next steps as `brigade` commands.
import { fileAndLine } from '../model/display/format';
import { APPROVAL_WORDS } from '../model/display/holds';
import { runWords } from '../model/display/summary';
import type { Step } from '../model/intent';
import { isFinished, piecesOf } from '../model/queries';
import type { Approval } from '../model/route';
import { isLive } from '../model/run';
import type { State } from '../model/state';
import { PROOF, reviewedWave, reviewName } from '../model/task-id';
import { nextSteps } from '../scheduler/next-steps';
import { withJobFlag } from './job-hints';
import { plain } from './print';

export function nextLines(state: State): string[] {
  if (state.run && isLive(state.run)) return ['', plain(runWords(state.run, Date.now()))];
  if (isFinished(state))
    return [
      '',
      withJobFlag('The job is finished. "brigade finish" drafts the pull request text and archives it.'),
    ];
  const stray = piecesOf(state).find(({ strays }) => strays.length > 0);
  if (stray)
    return [
      '',
      withJobFlag(
        `Next: brigade revert ${stray.id}, brigade grant ${stray.id} <path>, or brigade mine ${stray.id}`,
      ),
    ];
  const [command] = nextCommands(state);
  return command ? ['', plain(`Next: ${command}`)] : [];
}

export const nextCommands = (state: State): string[] =>
  nextSteps(state)
    .flatMap((step) => commandLineFor(state, step) ?? [])
    .map(withJobFlag);

function commandLineFor(
  { run }: State,
  { verb, task, wave, paths, line, item, asksFirst }: Step,
): string | null {
  switch (verb) {
    case 'new-job':
      return 'brigade plan "<goal>"';
    case 'run':
      return `brigade run${run?.overBudget ? ' --budget <dollars>' : ''}`;
    case 'next-wave':
      return 'brigade next';
    case 'start':
    case 'retry':
    case 'resume':
    case 'redo':
      return `brigade start ${task}${asksFirst === 'isolate' ? ' --worktree' : ''}`;
    case 'check':
    case 'accept':
    case 'commit':
    case 'undo':
    case 'stop':
      return `brigade ${verb} ${task}`;
    case 'approve':
      return `brigade approve ${APPROVAL_WORDS[item as Approval]}`;
    case 'grant':
      return `brigade grant ${task} ${paths?.[0]}`;
    case 'show-diff':
      return `brigade revert ${task}`;
    case 'use-plan':
      return `brigade set ${task} --from-plan`;
    case 'edit-check':
      return `brigade set ${task} --check "<command>"`;
    case 'review':
    case 'fix': {
      const reviewed = task ? reviewedWave(task) : null;
      return `brigade ${verb}${reviewed === null ? '' : ` ${reviewName(reviewed)}`}`;
    }
    case 'check-wave':
      return wave === PROOF ? 'brigade prove' : `brigade check --wave ${wave}`;
    case 'fix-wave':
      return wave === PROOF ? 'brigade fix proof' : `brigade fix --wave ${wave}`;
    case 'show-file':
      return `correct ${fileAndLine(paths?.[0] ?? '', line)}`;
    default:
      return null;
  }
}
