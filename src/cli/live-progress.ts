import { clearScreenDown, moveCursor } from 'node:readline';
import type { JobView } from '../actions/base/job-view';
import { checkNotes } from '../model/display/check-summary';
import { clock, dollars, duration, oneLine, percent, taskSubject } from '../model/display/format';
import { waveName } from '../model/display/status-style';
import { revisionWords, steeringTitle } from '../model/display/steering';
import { runWords, verdictOf } from '../model/display/summary';
import { doneAmong, piecesOf, tasksOf, timeOf, wavesAndProof } from '../model/queries';
import { isLive } from '../model/run';
import { isBusy, isDone, isStuck, isUnderWay, type State } from '../model/state';
import { taskName } from '../model/task-id';
import { paint, plain, show } from './print';
import { spentOfBudget } from '../model/display/cost';

/** Shows a job as it changes: a line for each change, and on a terminal a live block below those. */
export function progressDisplay(): (view: JobView) => void {
  const told = new Map<string, string>();
  let drawn = 0;
  return ({ state }) => {
    const now = Date.now();
    const news = happenings(state, now).filter(
      ([key, line]) => told.get(key) !== line && told.set(key, line),
    );
    const lines = news.map(([, line]) => `${paint('dim', clock(now))} ${plain(line)}`);
    if (!process.stdout.isTTY) return show(lines);
    const block = liveBlock(state, now).slice(0, Math.max(1, process.stdout.rows - 2));
    moveCursor(process.stdout, 0, -drawn);
    clearScreenDown(process.stdout);
    show([...lines, ...block]);
    drawn = block.length;
  };
}

/** The lines worth printing, each with a key. A line is printed when the text for its key changes. */
function happenings(state: State, now: number): [string, string][] {
  const { run } = state;
  const ofTasks = tasksOf(state)
    .filter(({ status }) => isUnderWay(status) && status !== 'checking')
    .map((task): [string, string] => {
      const { id, status, note, commit, attempts } = task;
      const review = state.reviews.find((each) => each.task === task);
      const how =
        status === 'running'
          ? `running on ${attempts.at(-1)?.model}`
          : review && isDone(status)
            ? verdictOf(review)
            : isStuck(status) || status === 'unproven'
              ? `${status}. ${note}`
              : `${status}${commit ? `, in ${commit}` : ''}`;
      return [id, `${taskSubject(id)}: ${how}`];
    });
  return [
    ...[...(run?.notes ?? []), ...(run?.mishaps ?? []), ...checkNotes(state)].map(
      (note): [string, string] => [note, note],
    ),
    ...(state.project.checking
      ? [
          ['baseline', 'Trying a worktree, and running the project checks before any work'] satisfies [
            string,
            string,
          ],
        ]
      : []),
    ...ofTasks,
    ...wavesAndProof(state)
      .filter(({ together }) => together !== null && together !== 'due')
      .map(({ number, together }): [string, string] => [
        `wave ${number}`,
        `${waveName(number)}: ${together === 'checking' ? 'running all checks so far' : `checks ${together}`}`,
      ]),
    ...state.decisions.map(({ at, task, answer }): [string, string] => [
      `${at} ${task}`,
      `Decided for ${taskName(task)}: ${oneLine(answer)}`,
    ]),
    ...state.steering.map((each): [string, string] => [
      `${each.at} ${each.kind} ${each.task}`,
      each.revision ? (revisionWords(each) ?? '') : `${steeringTitle(each)}: ${oneLine(each.text)}`,
    ]),
    ...(run && isLive(run) ? [['run', runWords(run, now)] satisfies [string, string]] : []),
  ];
}

function liveBlock(state: State, now: number): string[] {
  const busy = tasksOf(state).filter(({ status }) => isBusy(status));
  if (busy.length === 0) return [];
  const pieces = piecesOf(state);
  // A line that wrapped would throw off the count of lines to erase, and a character may be two columns wide.
  const fit = (text: string): string =>
    oneLine(
      text,
      Math.max(20, Math.floor(process.stdout.columns / (/[^\x20-\x7e·…]/.test(text) ? 2 : 1)) - 3),
    );
  const facts = [
    pieces.length > 0 && `${doneAmong(pieces)} of ${pieces.length} done`,
    spentOfBudget(state) ?? (state.cost !== null && dollars(state.cost)),
    state.usage.fiveHour && `5-hour limit ${percent(state.usage.fiveHour.used)}`,
  ];
  return [
    '',
    paint('bold', fit(facts.filter(Boolean).join(' · ') || 'Planning')),
    ...busy.map((task) =>
      paint('blue', `  ${fit(`${taskName(task.id)} · ${duration(timeOf(task, now))} · ${task.note}`)}`),
    ),
  ];
}
