// Edits the job as a whole: adds to its goal, and takes a piece's row out.
import { type Job, type JobFiles, PLAN } from '../../model/job';
import { Refusal } from '../../model/refusal';
import type { TaskId } from '../../model/task-id';
import { lineEnding } from '../markdown/lines';
import { readJob } from '../read-job';
import { readPlan } from '../read-plan';

/** The plan, or the review prompt that holds the goal of a job done in one session. */
const goalFileOf = (job: Job): string | null =>
  job.kind === 'planned' ? PLAN : (job.reviews.find(({ wave }) => wave === null)?.prompt ?? null);

const squeezed = (text: string): string => text.replace(/^\s*>/gm, '').replace(/\s+/g, ' ').trim();

/** What an edit of the goal must leave as it is. */
const workOf = ({ pieces, problems, projectChecks, requirements, reviews }: Job): string =>
  JSON.stringify([
    pieces.map(({ id, owns }) => [id, owns]),
    problems.map(({ code }) => code),
    [projectChecks, requirements, reviews.map(({ checks }) => checks)],
  ]);

/**
 * Adds the whole goal, as a quote so that its own headings and tables are not read as the job's. Returns the
 * file that changes, or none if the job has those words already. Null if no place for them leaves the rest as it was.
 */
export function withGoal(files: JobFiles, goal: string): JobFiles | null {
  const job = readJob(files);
  const file = goalFileOf(job);
  const source = file && files[file];
  if (!source || squeezed(job.spec).includes(squeezed(goal))) return {};
  const lines = source.trimEnd().split(/\r\n|\n|\r/);
  const quote = goal
    .trim()
    .split(/\r\n|\n|\r/)
    .map((line) => `> ${line}`.trimEnd());
  const section = ['', '## Goal (word for word)', ...quote, ''];
  const places = [lines.length, ...lines.flatMap((line, at) => (/^## /.test(line) ? at : [])).slice(0, 10)];
  // A review's prompt has it first, and a plan last.
  if (job.kind === 'unsplit') places.push(places.shift() ?? 0);
  for (const at of places) {
    const text = lines.toSpliced(at, 0, ...section).join(lineEnding(source));
    const edited = readJob({ ...files, [file]: text });
    if (squeezed(edited.spec).includes(squeezed(goal)) && workOf(edited) === workOf(job))
      return { [file]: text };
  }
  return null;
}

/**
 * Adds a sentence at the end of the goal, inside its quote or fence. Returns the file that changes, or none if
 * the goal has the sentence already, or no way to write it leaves the rest of the job as it was.
 */
export function addToGoal(files: JobFiles, sentence: string): JobFiles {
  const job = readJob(files);
  const file = goalFileOf(job);
  const source = file && files[file];
  if (!source || squeezed(job.spec).includes(squeezed(sentence))) return {};
  const eol = lineEnding(source);
  const lines = source.split(/\r\n|\n|\r/);
  const ending = job.spec.trim().split('\n').at(-1)?.trim() ?? '';
  const ends = lines.flatMap((line, at) => (ending && line.trimEnd().endsWith(ending) ? at : [])).reverse();
  // Headings, tables or fences in the person's words could pass for the plan's, unless they are on one line.
  const forms = [sentence.trim().split(/\r\n|\n|\r/), [squeezed(sentence)]];
  const candidates = forms.flatMap((added) => [
    ...ends.slice(0, 5).flatMap((at) => {
      const marked = (text: string): string => (lines[at]?.startsWith('>') ? `> ${text}`.trimEnd() : text);
      return [['', ...added], added].map((each) => lines.toSpliced(at + 1, 0, ...each.map(marked)));
    }),
    [...lines, '## Goal (word for word)', job.spec, '', ...added, ''],
  ]);
  const text = candidates
    .map((each) => each.join(eol))
    .find((each) => {
      const edited = readJob({ ...files, [file]: each });
      return (
        squeezed(edited.spec) === squeezed(`${job.spec} ${sentence}`) &&
        edited.goal === job.goal &&
        workOf(edited) === workOf(job)
      );
    });
  return text ? { [file]: text } : {};
}

/** The plan in which whatever needs the piece has that piece's own needs in its place. */
function withoutNeed(source: string, id: TaskId): string {
  const { pieces } = readPlan(source);
  const inherited = pieces.find((piece) => piece.id === id)?.needs;
  return pieces.reduceRight((text, { needs, cells: { needs: cell } }) => {
    if (!cell || !needs?.includes(id)) return text;
    const rest = inherited && new Set([...needs.filter((need) => need !== id), ...inherited]);
    return text.slice(0, cell.start) + (rest ? [...rest].join(', ') || 'none' : 'all') + text.slice(cell.end);
  }, source);
}

/** The plan without the piece's row. */
export function withoutRow(files: JobFiles, id: TaskId): JobFiles {
  const source = withoutNeed(files[PLAN] ?? '', id);
  const { pieces } = readPlan(source);
  const [row, second] = pieces.filter((piece) => piece.id === id);
  if (!row || second) throw new Refusal(`${PLAN} has no single row for piece ${id}. Correct the plan first.`);
  const lines = source.split(/(?<=\n)/);
  // An empty wave cell repeats the one above, so the next row may need this row's.
  const cell = /^\s*\|?[^|]*\|/.exec(lines[row.line - 1] ?? '')?.[0] ?? '';
  const inheriting = (lines[row.line] ?? '').replace(/^\s*\|\s*\|/, () => cell);
  const waves = (rows: typeof pieces): string => rows.map((each) => `${each.id} ${each.wave}`).join();
  const wanted = waves(pieces.filter((piece) => piece !== row));
  const text = [lines.toSpliced(row.line - 1, 1), lines.toSpliced(row.line - 1, 2, inheriting)]
    .map((each) => each.join(''))
    .find((each) => waves(readPlan(each).pieces) === wanted);
  if (text !== undefined) return { [PLAN]: text };
  throw new Refusal(
    `Other rows of ${PLAN} take their wave from that of piece ${id}. Give each its own first.`,
  );
}
