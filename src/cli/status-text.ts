import { checkNotes, proofWords } from '../model/display/check-summary';
import { TRIAL_STYLES } from '../model/display/checklist';
import { belongsTo, count, fileAndLine, listed, oneLine, taskSubject } from '../model/display/format';
import { holdWords } from '../model/display/holds';
import { waveName } from '../model/display/status-style';
import { steeringTitle, revisionWords } from '../model/display/steering';
import { verdictHeading } from '../model/display/summary';
import type { Problem } from '../model/job';
import { piecesOf, switchedModel } from '../model/queries';
import { isBusy, isDone, isStuck, type ReviewState, type State, type Task } from '../model/state';
import { failureText } from '../text/briefings';
import { nextLines } from './next-command';
import { paint, plain } from './print';

export function problemLine({ severity, code, file, line, message }: Problem): string {
  return `${plain(`${file}:${line}:`)} ${paint(severity === 'error' ? 'red' : 'yellow', severity)} ${plain(`${message} [${code}]`)}`;
}

export function statusLines(state: State): string[] {
  const pieces = piecesOf(state);
  const tally = (['verified', 'unproven', 'reported', 'accepted'] as const)
    .map((status) => [status, pieces.filter((piece) => piece.status === status).length] as const)
    .filter(([status, amount]) => amount > 0 || status === 'verified')
    .map(([status, amount]) => `${amount} ${status}`);
  const summary =
    state.kind === 'unsplit'
      ? 'Done in one session'
      : `${count(pieces.length, 'piece')}: ${tally.join(', ')}`;
  const projectChecks = state.project.commands;
  const head =
    state.kind === 'none'
      ? [state.awaitsPlan ? 'The job has no plan yet.' : 'There is no job here: no .brigade/plan.md.']
      : [paint('bold', state.goal), summary];
  return [
    ...head,
    ...(projectChecks.length > 0 ? [plain(`Project checks: ${listed(projectChecks, 8)}`)] : []),
    ...checkNotes(state).map(plain),
    ...state.waves.flatMap(({ number, pieces, together, doubts, fix }) => [
      '',
      paint('bold', waveName(number)) + (together ? `  checks together: ${together}` : ''),
      ...doubts.map((doubt) => plain(`  Unproven: ${doubt}`)),
      ...[...pieces, ...(fix ? [fix] : [])].flatMap(taskLines),
    ]),
    ...state.outline.map((line) => paint('dim', `Later: ${line}`)),
    ...[...state.removed, ...state.earlierWork].flatMap((task) => ['', ...taskLines(task)]),
    ...state.reviews.flatMap((review) => ['', ...reviewLines(review)]),
    ...(state.proof
      ? ['', plain(proofWords(state)), ...(state.proof.fix ? taskLines(state.proof.fix) : [])]
      : []),
    ...(state.planner ? ['', ...taskLines(state.planner)] : []),
    ...(state.problems.length > 0 ? ['', ...state.problems.map(problemLine)] : []),
    ...steeringLines(state),
    ...waitingLines(state),
    ...nextLines(state),
  ];
}

function steeringLines({ steering }: State): string[] {
  const lines = steering.map((each) =>
    plain(
      [`  ${steeringTitle(each)}: ${oneLine(each.text, 100)}`, revisionWords(each)]
        .filter(Boolean)
        .join(' → '),
    ),
  );
  return lines.length > 0 ? ['', paint('bold', 'Your steering'), ...lines] : [];
}

export function waitingLines({ waiting }: State): string[] {
  const lines = waiting.map(({ task, text }) =>
    plain(`  ${task ? `${taskSubject(task)}: ` : ''}${oneLine(text, 600)}`),
  );
  return lines.length > 0 ? ['', paint('yellow', 'Waiting on you'), ...lines] : [];
}

const COLOURS = { good: 'green', bad: 'red', warn: 'yellow', busy: 'blue', quiet: 'dim' } as const;

export function reviewLines(review: ReviewState): string[] {
  const { task, answer, fix } = review;
  const { tone, words } = verdictHeading(review);
  return [
    `${paint('bold', task.title)}  ${answer && isDone(task.status) ? paint(COLOURS[tone], words) : task.status}`,
    ...detailLines(task),
    ...(answer?.checklist ?? []).map(({ requirement, trial }) => {
      const style = TRIAL_STYLES[trial];
      return `  ${paint(COLOURS[style.tone], style.words.padEnd(10))} ${plain(oneLine(requirement))}`;
    }),
    ...(answer?.defects ?? []).map(({ file, line, text, severity, dismissed }, index) => {
      const labels = [
        file && fileAndLine(file, line),
        severity && `[${severity}]`,
        dismissed && '(dismissed)',
      ];
      return plain(`  ${index + 1}. ${[...labels, text.split('\n')[0]].filter(Boolean).join('  ')}`);
    }),
    ...(fix ? taskLines(fix) : []),
    ...(fix?.status === 'verified' ? ['  Fixed, not re-reviewed.'] : []),
  ];
}

export function taskLines(task: Task): string[] {
  const { status } = task;
  const colour =
    status === 'verified'
      ? 'green'
      : status === 'failed'
        ? 'red'
        : isStuck(status) || status === 'unproven'
          ? 'yellow'
          : isBusy(status)
            ? 'blue'
            : 'dim';
  const model = task.attempts.map(({ model }) => model).join(' → ') || (task.model ?? '?');
  const next = switchedModel(task);
  return [
    `  ${task.id.padEnd(3)} ${paint(colour, status.padEnd(12))} ${plain(task.title)}  ${paint('dim', next ? `${model}, next on ${next}` : model)}`,
    ...detailLines(task),
  ];
}

function detailLines(task: Task): string[] {
  return [
    ...(isStuck(task.status) ||
    isBusy(task.status) ||
    task.lapsed ||
    (task.needs && task.status === 'waiting')
      ? [task.note]
      : []),
    ...(task.hold && task.status !== 'waiting' ? [holdWords(task.hold)] : []),
    ...task.doubts,
    ...task.strays.map(
      ({ path, owners, by }) =>
        `Stray: ${path} ${belongsTo(owners)} (${by ? `changed by ${by}` : 'who changed it is unknown'})`,
    ),
    ...task.refused.map(({ path, owners }) => `Refused: ${path} ${belongsTo(owners)}`),
    ...(task.changedSince.length > 0 ? [`Changed since it was verified: ${listed(task.changedSince)}`] : []),
  ].map((line) => plain(`      ${line}`));
}

export function failureLines(task: Task): string[] {
  const text = isStuck(task.status) ? failureText(task.checkRuns, 2000) : '';
  return text ? ['', plain(text)] : [];
}
