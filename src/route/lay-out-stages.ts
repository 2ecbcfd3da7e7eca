// From a route's signals and approvals to its stages, in waves or held.
import { type Approval, APPROVALS, HELD_BY, type Route } from '../model/route';
import { type Override, overrideOf } from './overrides';
import { PATH_SIGNALS, type PathSignal } from './signals';
import { STAGE_RULES } from './stages';

type Layout = Pick<Route, 'route' | 'waves' | 'held' | 'triggeredBy' | 'dependencies' | 'size'>;

/** The route after the person has approved some holds, and said of others that they are wrong. */
export function amendRoute(route: Route, approved: Approval[], wrong: Approval[] = []): Route {
  const removed: string[] = wrong
    .map((approval) => HELD_BY[approval])
    .filter((name) => name in route.raisedBy);
  const raisedBy = Object.fromEntries(
    Object.entries(route.raisedBy).filter(([name]) => !removed.includes(name)),
  );
  const signals = Object.keys(raisedBy);
  const approvals = APPROVALS.filter((each) => route.approvals.includes(each) || approved.includes(each));
  const overrides = [...route.overrides, ...removed.map((name) => `~${name}`)];
  const path = PATH_SIGNALS.find((name) => signals.includes(name)) ?? 'code';
  const layout = layOutStages(path, signals, overrides.map(overrideOf), approvals);
  return { ...route, signals, raisedBy, approvals, overrides, ...layout };
}

/** The route with the holds that a later addition to the goal raises. `added` is the route of that addition. */
export function withHoldsOf(route: Route, added: Route): Route {
  const raised = APPROVALS.filter(
    (each) => HELD_BY[each] in added.raisedBy && !(HELD_BY[each] in route.raisedBy),
  );
  const raisedBy = { ...route.raisedBy };
  const holdSentences = { ...route.holdSentences };
  for (const approval of raised) {
    raisedBy[HELD_BY[approval]] = added.raisedBy[HELD_BY[approval]] ?? '';
    holdSentences[approval] = added.holdSentences?.[approval];
  }
  // The person's word that a hold was wrong was about the earlier text.
  const overrides = route.overrides.filter(
    (typed) => !raised.some((each) => HELD_BY[each] === overrideOf(typed).signal),
  );
  return raised.length > 0 ? amendRoute({ ...route, raisedBy, holdSentences, overrides }, []) : route;
}

/** Picks the stages that the signals call for, and orders them into waves or holds them for an approval. */
export function layOutStages(
  path: PathSignal,
  signals: string[],
  overrides: Override[],
  approvals: Approval[],
): Layout {
  const { waves, held, triggeredBy, dependencies }: Omit<Layout, 'route' | 'size'> = {
    waves: [],
    held: {},
    triggeredBy: {},
    dependencies: {},
  };
  for (const { name, pulledBy, paths, after, hold } of STAGE_RULES) {
    const signal = pulledBy.find((one) => signals.includes(one));
    if (!signal) continue;
    const isForced = overrides.some((override) => override.forced && override.signal === signal);
    if (paths && !paths.includes(path) && !isForced) continue;
    const needs = after.filter((stage) => stage in triggeredBy);
    triggeredBy[name] = signal;
    dependencies[name] = needs;

    // A stage after a held one is listed as held too, so that no review disappears from the route.
    const awaited = needs.flatMap((stage) => held[stage] ?? []);
    if (hold && signals.includes(hold.signal) && !approvals.includes(hold.until)) awaited.push(hold.until);
    if (awaited.length > 0) {
      held[name] = APPROVALS.filter((approval) => awaited.includes(approval));
    } else {
      const place = waves.findLastIndex((wave) => wave.some((stage) => needs.includes(stage))) + 1;
      (waves[place] ??= []).push(name);
    }
  }
  for (const wave of waves) wave.sort();
  return { route: waves.flat(), waves, held, triggeredBy, dependencies, size: sizeOf(waves.flat().length) };
}

function sizeOf(stages: number): Route['size'] {
  if (stages <= 1) return 'XS';
  if (stages <= 3) return 'S';
  if (stages <= 6) return 'M';
  if (stages <= 10) return 'L';
  return stages <= 15 ? 'XL' : 'XXL';
}
