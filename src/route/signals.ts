export const PATH_SIGNALS = ['code', 'docs', 'system'] as const;
export type PathSignal = (typeof PATH_SIGNALS)[number];

/** In the order that a route lists them, after its path signal. */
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
