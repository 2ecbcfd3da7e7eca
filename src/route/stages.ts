import type { Approval } from '../model/route';
import type { PathSignal, RouteSignal } from './signals';

export interface Stage {
  name: string;
  /** Any one of these signals adds the stage to a route. */
  pulledBy: (PathSignal | RouteSignal)[];
  /** If set, the stage applies only to these kinds of task, unless an override forces its signal. */
  paths?: PathSignal[];
  /** The stages that must come first, if they are in the route. */
  after: string[];
  /** If the route has `signal`, the stage waits for the approval `until`. */
  hold?: { signal: RouteSignal; until: Approval };
  /** What a piece or a review that covers the stage must do. */
  asks: string;
}

const PREPARING = ['investigate', 'plan', 'test-author'];
/** The stages that make the change, and so may destroy something. Every route has exactly one of them. */
const CHANGING = ['implement', 'docs-edit', 'system-execute'];
const DESTRUCTIVE = { signal: 'destructive-op', until: 'destructive-approved' } as const;

const BEFORE_SHIP: Stage[] = [
  {
    name: 'investigate',
    pulledBy: ['bug'],
    paths: ['code', 'system'],
    after: [],
    asks: 'Reproduce the fault and find its cause before changing anything.',
  },
  {
    name: 'plan',
    pulledBy: ['significant-build'],
    paths: ['code'],
    after: ['investigate'],
    asks: 'Settle the design and the interfaces between its parts before the code is written.',
  },
  {
    name: 'test-author',
    pulledBy: ['needs-tests'],
    paths: ['code'],
    after: ['investigate', 'plan'],
    asks: 'Write tests that fail without the change and pass with it.',
  },
  {
    name: 'implement',
    pulledBy: ['code'],
    after: PREPARING,
    hold: DESTRUCTIVE,
    asks: 'Make the change that the task asks for in the code.',
  },
  {
    name: 'docs-edit',
    pulledBy: ['docs'],
    after: PREPARING,
    hold: DESTRUCTIVE,
    asks: 'Write or correct the documents so that they match what the code does.',
  },
  {
    name: 'system-plan',
    pulledBy: ['system'],
    after: PREPARING,
    asks: 'List the commands to run on the machine, what each one changes and how to undo it.',
  },
  {
    name: 'system-execute',
    pulledBy: ['system'],
    after: ['system-plan'],
    hold: DESTRUCTIVE,
    asks: 'Run the planned commands on the machine, stopping at the first surprise and deploying nothing.',
  },
  {
    name: 'correctness-review',
    pulledBy: ['code'],
    after: CHANGING,
    asks: 'Check that the change does what was asked, on edge cases and errors too, and breaks no caller.',
  },
  {
    name: 'security-review',
    pulledBy: ['auth-surface'],
    after: CHANGING,
    asks: 'Check who can reach what, how untrusted input is handled and whether any secret can leak.',
  },
  {
    name: 'migration-review',
    pulledBy: ['migration'],
    after: CHANGING,
    asks: 'Check that existing data survives, that old and new code both work meanwhile and that it can be undone.',
  },
  {
    name: 'perf-review',
    pulledBy: ['perf-surface'],
    paths: ['code'],
    after: CHANGING,
    asks: 'Measure time and memory before and after the change, at a realistic size.',
  },
  {
    name: 'ux-review',
    pulledBy: ['ui-touched'],
    paths: ['code'],
    after: CHANGING,
    asks: 'Check the wording, layout, keyboard use and empty, loading and error states of what the user sees.',
  },
  {
    name: 'test-gap-review',
    pulledBy: ['needs-tests'],
    paths: ['code'],
    after: [...CHANGING, 'test-author'],
    asks: 'Name the changed behaviour that could break without any test failing.',
  },
  {
    name: 'verify',
    pulledBy: ['code', 'docs'],
    after: CHANGING,
    asks: "Run the project's checks on the finished work and report their real results.",
  },
  {
    name: 'system-verify',
    pulledBy: ['system'],
    after: ['system-execute'],
    asks: 'Confirm on the machine that the change took effect and that what ran before still runs.',
  },
];

/** All stages, each listed after those it depends on, so one pass orders a route and no cycle can occur. */
export const STAGE_RULES: readonly Stage[] = [
  ...BEFORE_SHIP,
  {
    name: 'ship',
    pulledBy: ['ship-requested'],
    after: BEFORE_SHIP.map(({ name }) => name),
    hold: { signal: 'ship-requested', until: 'ship-approved' },
    asks: 'Push, publish or deploy as the task asks, once every review and check has passed.',
  },
];

export const STAGES: readonly string[] = STAGE_RULES.map(({ name }) => name);

/** What a piece or a review that covers the stage must do. Empty for a name that is no stage. */
export function stageAsks(stage: string): string {
  return STAGE_RULES.find(({ name }) => name === stage)?.asks ?? '';
}

export function isReviewStage(stage: string): boolean {
  return stage.endsWith('-review') && STAGES.includes(stage);
}
