// The ids of everything that Brigade runs. Only this file knows how they are spelled.

/**
 * An id such as `02`, `review-w1` or `fix-final`, as the journal stores it and a person types it. Make one
 * with the functions here, and use `taskRef` to find out what it stands for.
 */
export type TaskId = string & { readonly brand: 'TaskId' };

/** What an id stands for. For a review and its fix, `wave` is null where it is the final review. */
export type TaskRef =
  /** `superseded` is true for the earlier work of a piece that was reopened, such as `02.1`. */
  | { kind: 'piece'; superseded?: boolean }
  | { kind: 'planner' }
  | { kind: 'adviser'; about: TaskId }
  | { kind: 'review'; wave: number | null }
  /** `superseded` is true once a later fix has taken over the plain id, so that this one is `fix-final.1`. */
  | { kind: 'review-fix'; wave: number | null; superseded: boolean }
  | { kind: 'wave-fix'; wave: number; superseded: boolean }
  /** These two are runs of checks. They have no session, but can be stopped and parked like any task. */
  | { kind: 'wave-checks'; wave: number }
  | { kind: 'baseline' };

/** A job done in one session has no pieces. Its checks count as the wave with this number. */
export const WHOLE_JOB = 0;
/** The checks of the final commit are run, shown and fixed like those of a wave with this number. */
export const PROOF = -1;

export const PLANNER = 'plan' as TaskId;
export const BASELINE = 'baseline' as TaskId;

/** `2` and `002` are both `02`, and `4A` is `04a`. */
export const pieceId = (text: string): TaskId =>
  text.toLowerCase().replace(/^\d+/, (number) => String(Number(number)).padStart(2, '0')) as TaskId;

/** `final` or `w2`: how file names, JSON and the command line name a review. */
export const reviewName = (wave: number | null): string => (wave === null ? 'final' : `w${wave}`);
export const waveOfReview = (name: string): number | null =>
  name === 'final' ? null : Number(name.slice(1));

export const reviewOfWave = (wave: number | null): TaskId => `review-${reviewName(wave)}` as TaskId;
export const fixOfReview = (wave: number | null): TaskId => `fix-${reviewName(wave)}` as TaskId;
export const checksOfWave = (wave: number): TaskId => (wave === PROOF ? 'proof' : `wave-${wave}`) as TaskId;
export const fixOfWave = (wave: number): TaskId => `fix-${checksOfWave(wave)}` as TaskId;
export const supersededId = (id: TaskId, number: number): TaskId => `${id}.${number}` as TaskId;
/** The id that a superseded task had at first. */
export const plainId = (id: TaskId): TaskId => id.replace(/\.\d+$/, '') as TaskId;
export const adviserOf = (task: TaskId): TaskId => `advice-${task}` as TaskId;

/** The adviser that reads a plan before anything is built. */
export const PLAN_REVIEW = adviserOf(PLANNER);

function parse(text: string): TaskRef | null {
  if (/^\d+[a-z]?$/.test(text)) return { kind: 'piece' };
  if (/^\d+[a-z]?\.\d+$/.test(text)) return { kind: 'piece', superseded: true };
  if (text === PLANNER) return { kind: 'planner' };
  if (text === BASELINE) return { kind: 'baseline' };
  const about = /^advice-(.+)$/.exec(text)?.[1];
  if (about) return parse(about) && { kind: 'adviser', about: about as TaskId };
  const [, role, review, checks, number] =
    /^(?:(review|fix)-)?(?:(final|w\d+)|(proof|wave-\d+))(\.\d+)?$/.exec(text) ?? [];
  const superseded = number !== undefined;
  if (review && role === 'fix') return { kind: 'review-fix', wave: waveOfReview(review), superseded };
  if (review && role && !superseded) return { kind: 'review', wave: waveOfReview(review) };
  if (!checks || role === 'review') return null;
  const wave = checks === 'proof' ? PROOF : Number(checks.slice('wave-'.length));
  if (role) return { kind: 'wave-fix', wave, superseded };
  return superseded ? null : { kind: 'wave-checks', wave };
}

/** Parses an id that a person typed or a page sent. Null if no task could have that id. */
export function parseTaskId(text: string): TaskId | null {
  const id = pieceId(text);
  return parse(id) && id;
}

export function taskRef(id: TaskId): TaskRef {
  return parse(id) ?? { kind: 'piece' };
}

/** The wave that a review, or its fix, is about. Null for the final review. */
export function reviewedWave(id: TaskId): number | null {
  const ref = taskRef(id);
  return ref.kind === 'review' || ref.kind === 'review-fix' ? ref.wave : null;
}

export function isFix(id: TaskId): boolean {
  const { kind } = taskRef(id);
  return kind === 'review-fix' || kind === 'wave-fix';
}

export function isRunOfChecks(id: TaskId): boolean {
  const { kind } = taskRef(id);
  return kind === 'wave-checks' || kind === 'baseline';
}

export function isSuperseded(id: TaskId): boolean {
  const ref = taskRef(id);
  return 'superseded' in ref && ref.superseded === true;
}

/** "piece 02", "fix final", "review w1". A session's first sentence uses these words too. */
export function taskName(id: TaskId): string {
  const ref = taskRef(id);
  switch (ref.kind) {
    case 'piece':
      return ref.superseded ? `round ${id.split('.')[1]} of piece ${plainId(id)}` : `piece ${id}`;
    case 'planner':
      return 'the planner';
    case 'adviser':
      return ref.about === PLANNER ? 'the review of the plan' : `the adviser of ${taskName(ref.about)}`;
    case 'baseline':
      return 'the first run of the project checks';
    case 'wave-checks':
      if (ref.wave === PROOF) return 'the proof of the final commit';
      return `the check of ${ref.wave === WHOLE_JOB ? 'the whole job' : `wave ${ref.wave}`}`;
    default:
      return id.replace('-', ' ');
  }
}
