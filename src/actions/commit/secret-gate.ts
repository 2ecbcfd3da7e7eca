// The last search for secrets, on exactly what is about to be committed.
import { HookRefusal } from '../../io/git/commit-hooks';
import { withPathsFrom } from '../../io/git/trees';
import { listed } from '../../model/display/format';
import { inRecord } from '../../model/job';
import { Refusal } from '../../model/refusal';
import type { RepoJobView } from '../base/job-view';
import { describeLeak, isAccepted, type Leak, leaksIn } from '../secrets/added-secrets';

const refusalText = (leaks: Leak[]): string =>
  `Brigade commits no secret: ${listed(leaks.map(describeLeak), 8)}. Read the value from the environment instead. If it is harmless, commit that file yourself.`;

/**
 * A project file holds a secret. This is handled as a hook's refusal is, so the work goes back for repair.
 */
export class SecretRefusal extends HookRefusal {
  constructor(readonly leaks: Leak[]) {
    super('pre-commit', 1, leaks.map(describeLeak).join('\n'));
    this.message = refusalText(leaks);
  }
}

/** Returns the tree that may be committed on top of `head`, or refuses. */
export async function withoutLeaks(view: RepoJobView, head: string, tree: string): Promise<string> {
  const leaks = (await leaksIn(view, { before: head, after: tree })).filter(
    (leak) => !isAccepted(view, leak),
  );
  if (leaks.length === 0) return tree;
  const inProject = leaks.filter(({ path }) => !inRecord(path));
  if (inProject.length > 0) throw new SecretRefusal(inProject);
  // The record is redacted, except for its commands. Those must not hold up the work, so it goes in alone.
  const work = await withPathsFrom(view.repo, tree, head, inRecord);
  if (work === head) throw new Refusal(refusalText(leaks));
  return work;
}
