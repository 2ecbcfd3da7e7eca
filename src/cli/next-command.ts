import { fileAndLine } from '../model/display/format';
import { runWords } from '../model/display/summary';
import type { Step } from '../model/intent';
import { piecesOf, PROOF } from '../model/queries';
import { isLive } from '../model/run';
import type { State } from '../model/state';
import { isFinished, nextSteps } from '../scheduler/next-steps';
import { plain } from './print';

export function nextLines(state: State): string[] {
  if (state.run && isLive(state.run)) return ['', plain(runWords(state.run, Date.now()))];
  if (isFinished(state))
    return ['', 'The job is finished. "brigade finish" drafts the pull request text and archives it.'];
  const stray = piecesOf(state).find(({ strays }) => strays.length > 0);
  if (stray)
    return [
      '',
      `Next: brigade revert ${stray.id}, brigade grant ${stray.id} <path>, or brigade mine ${stray.id}`,
    ];
  const command = nextSteps(state).map(commandLineFor).find(Boolean);
  return command ? ['', plain(`Next: ${command}`)] : [];
}

export function commandLineFor({ verb, task = '', wave, paths, line, item }: Step): string | null {
  const review = task.replace('review-', '');
  switch (verb) {
    case 'new-job':
      return 'brigade plan "<goal>"';
    case 'next-wave':
      return 'brigade next';
    case 'start':
    case 'retry':
    case 'resume':
    case 'redo':
      return `brigade start ${task}`;
    case 'check':
    case 'accept':
    case 'commit':
    case 'stop':
      return `brigade ${verb} ${task}`;
    case 'approve':
      return `brigade approve ${item?.replace('-approved', '')}`;
    case 'grant':
      return `brigade grant ${task} ${paths?.[0]}`;
    case 'show-diff':
      return `brigade revert ${task}`;
    case 'use-plan':
      return `brigade set ${task} --from-plan`;
    case 'edit-check':
      return `brigade set ${task} --check "<command>"`;
    case 'review':
    case 'fix':
      return `brigade ${verb}${review === 'final' ? '' : ` ${review}`}`;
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
