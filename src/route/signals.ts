// The signals: facts about a task that decide which stages its route has.

/** The kinds of task. Each route has exactly one of these. */
export const PATH_SIGNALS = ['code', 'docs', 'system'] as const;
export type PathSignal = (typeof PATH_SIGNALS)[number];

/** The other signals, in the order in which a route lists them. */
export const SIGNALS = [
  'bug',
  'auth-surface',
  'ui-touched',
  'perf-surface',
  'migration',
  'destructive-op',
  'ship-requested',
  'significant-build',
  'needs-tests',
] as const;
export type RouteSignal = (typeof SIGNALS)[number];
