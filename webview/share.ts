/** Returns `next` with its unchanged parts taken from `last`, so that React can skip redrawing them. */
export function shared<T>(last: unknown, next: T): T {
  if (typeof last !== 'object' || typeof next !== 'object' || !last || !next) return next;
  const [before, after] = [last as Record<string, unknown>, next as Record<string, unknown>];
  const keys = Object.keys(after);
  let same = keys.length === Object.keys(before).length;
  for (const key of keys) {
    after[key] = shared(before[key], after[key]);
    same &&= after[key] === before[key];
  }
  return same ? (last as T) : next;
}
