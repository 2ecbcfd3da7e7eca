import { movedSubmodules } from '../../io/git/submodules';
import type { Repository } from '../../io/workspace';
import { Refusal } from '../../model/refusal';

/**
 * Refuses to take work out while a submodule among its `paths` is not where it was in the tree `base`.
 * Moving one is left to the person, since it changes files of which Brigade keeps no copy.
 */
export async function refuseMovedSubmodule(
  repo: Repository,
  { base, now }: { base: string; now: string },
  paths: string[],
): Promise<void> {
  const moved = (await movedSubmodules(repo, base, now)).find(({ path }) => paths.includes(path));
  if (!moved) return;
  const { path, from } = moved;
  const step = from ? `Put it back at commit ${from.blob.slice(0, 12)}` : 'Remove it';
  throw new Refusal(`${path} is a submodule, which Brigade does not move. ${step} first.`);
}
