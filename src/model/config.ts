import * as z from 'zod/mini';
import { MODELS } from './models';

const described = <T extends z.ZodMiniType>(schema: T, description: string): T =>
  schema.check(z.describe(description));

const between = (least: number, most: number, usual: number): z.ZodMiniDefault<z.ZodMiniNumber> =>
  z._default(z.number().check(z.gte(least), z.lte(most)), usual);

/**
 * The schema of `.brigade/config.json`. The file comes with the repository, so no setting in it chooses the
 * agent's program or its permissions.
 */
export const configSchema = z.strictObject({
  $schema: z.optional(z.string()),
  ownership: described(
    z._default(z.enum(['refuse', 'warn']), 'refuse'),
    "What happens when an edit tool writes outside the piece's files. With warn, the write goes through and becomes a stray.",
  ),
  checkTimeoutSeconds: described(between(1, 14_400, 600), 'How long one check, or setup, may run.'),
  worktrees: described(
    z._default(z.boolean(), true),
    'With false, every piece works in your checkout, one at a time.',
  ),
  setup: described(
    z.optional(z.string()),
    'The command that makes a new worktree ready and regenerates lock files. Unset: proposed from the lock file. Empty: none.',
  ),
  projectChecks: described(
    z.optional(z.array(z.string().check(z.regex(/\S/)))),
    "The project's own tests, types, lint and build, one command each. Unset: from the plan, or proposed from the manifests. Empty: none.",
  ),
  review: described(
    z._default(z.enum(['risky', 'every-wave']), 'risky'),
    'Which waves an unattended run has reviewed: those that the plan or the route marks as risky, or all.',
  ),
  fallbackModels: described(
    z.optional(z.array(z.enum(MODELS))),
    'The models that may stand in, in this order, for one that is unavailable. Unset: the stronger ones. Empty: none.',
  ),
  extraTools: described(
    z.optional(z.array(z.string().check(z.regex(/^\w+$/)))),
    'Built-in tools of Claude Code that headless sessions get besides those of their role, such as "WebFetch" or "Agent". "all" gives them every one.',
  ),
  handoffPercent: described(between(10, 95, 70), 'How full a context may get before a handoff.'),
  handoffTokens: described(
    between(10_000, 900_000, 300_000),
    'The same limit in tokens. The lower one counts.',
  ),
  stallMinutes: described(
    between(0.05, 600, 20),
    'How long an unattended worker may be silent before it is replaced.',
  ),
  loopWarnAfter: described(
    between(3, 50, 8),
    'Repeated calls with unchanged results before the model is warned.',
  ),
  loopRefuseAfter: described(
    between(4, 100, 16),
    'Repeated calls with unchanged results before they are refused.',
  ),
  proseHits: described(
    z.prefault(
      z.strictObject({ progress: between(0, 50, 3), review: between(0, 50, 3), handoff: between(0, 50, 3) }),
      {},
    ),
    'Distinct filler hits at which a progress note, a review or a handoff is rewritten once. 0 is never.',
  ),
  outputCharacters: described(
    between(500, 6000, 5000),
    "How much of a check's output goes into a prompt or a card.",
  ),
});

export type Config = z.infer<typeof configSchema>;
