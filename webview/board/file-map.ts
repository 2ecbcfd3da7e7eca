// Builds and searches the rows of the Files tab.
import type { FileChange } from '../../src/model/events';
import { isPattern, matcher } from '../../src/model/path-patterns';
import { tasksOf, worksOnFiles } from '../../src/model/queries';
import type { State, Task } from '../../src/model/state';
import { pieceId, type TaskId, taskName, taskRef } from '../../src/model/task-id';

/** How one task relates to one path: it owns it, adds lines to it, strayed into it, or was refused it. */
export interface Mark {
  task: TaskId;
  title: string;
  wave: number;
  kind: 'owns' | 'adds' | 'stray' | 'refused';
  change: FileChange | null;
}

export interface FileRow {
  /** A file, or a pattern as the plan writes it. */
  path: string;
  marks: Mark[];
  /** Two pieces of one wave own it. */
  overlap: boolean;
}

/** Every path that the job names or has touched, with the tasks concerned. Sorted as a tree. */
export function fileRows(state: State): FileRow[] {
  const lastWave = state.waves.at(-1)?.number ?? 0;
  const tasks = tasksOf(state).filter(worksOnFiles);
  const waveOf = (task: Task): number =>
    task.wave ??
    state.waves.find(({ fix }) => fix === task)?.number ??
    state.reviews.find(({ fix }) => fix === task)?.wave ??
    lastWave;
  const rows = new Map<string, Mark[]>();
  const mark = (path: string, task: Task, kind: Mark['kind']): void => {
    const marks = rows.get(path) ?? [];
    rows.set(path, marks);
    if (marks.some((other) => other.task === task.id)) return;
    marks.push({
      task: task.id,
      title: task.title,
      wave: waveOf(task),
      kind,
      change: task.files.find((file) => file.path === path) ?? null,
    });
  };
  for (const task of tasks) {
    for (const { path } of task.strays) mark(path, task, 'stray');
    for (const { path } of task.refused) mark(path, task, 'refused');
    // A fix owns all of the job's files, so only those that it changed are listed.
    const owns = task.role === 'piece' ? task.owns.filter((path) => !path.startsWith('!')) : [];
    const changed = task.files.map((file) => file.path);
    for (const path of owns) mark(path, task, 'owns');
    for (const path of [...task.adds, ...changed.filter(matcher(task.adds))]) mark(path, task, 'adds');
    for (const path of changed) mark(path, task, 'owns');
  }
  const paths = [...rows.keys()];
  for (const task of tasks.filter(
    ({ role, owns }) => role === 'piece' && owns.some((path) => isPattern(path) || path.endsWith('/')),
  )) {
    for (const path of paths.filter(matcher(task.owns))) mark(path, task, 'owns');
  }
  const inTreeOrder = (path: string): string => path.replaceAll('/', '\0');
  return [...rows]
    .sort(([a], [b]) => (inTreeOrder(a) < inTreeOrder(b) ? -1 : 1))
    .map(([path, marks]) => {
      const waves = marks
        .filter(({ kind, task }) => kind === 'owns' && taskRef(task).kind === 'piece')
        .map(({ wave }) => wave);
      return { path, marks, overlap: new Set(waves).size < waves.length };
    });
}

const NAMED_PIECE = /(?<!\S)piece\s+#?(\d+[a-z]?):?(?!\S)/g;

/** The rows that fit every word. "piece 1" means piece 01 only, not piece 10 or a path with a 1 in it. */
export function rowsMatching(rows: FileRow[], search: string): FileRow[] {
  const typed = search.toLowerCase();
  const pieces = [...typed.matchAll(NAMED_PIECE)].map(([, id = '']) => pieceId(id));
  const words = typed.replace(NAMED_PIECE, '').split(/\s+/);
  return rows.filter((row) => {
    const text = searchedText(row);
    return (
      pieces.every((id) => row.marks.some(({ task }) => task === id)) &&
      words.every((word) => text.includes(word))
    );
  });
}

function searchedText({ path, marks, overlap }: FileRow): string {
  const about = marks.flatMap(({ task, title, kind, change }) => [
    task,
    taskName(task),
    title,
    kind,
    change && 'changed',
  ]);
  return [path, overlap && 'overlap', ...about].filter(Boolean).join(' ').toLowerCase();
}
