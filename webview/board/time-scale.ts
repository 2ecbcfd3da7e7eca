export interface TimeScale {
  /** The position of a time on the axis, from 0 to 1. */
  place: (at: number) => number;
  /** The stretches with no work in them, which are drawn shorter than they were. */
  gaps: { from: number; to: number }[];
  from: number;
  to: number;
}

/** The longest that a gap is drawn, as a share of the working time, so that waits do not hide the work. */
const GAP_SHARE = 0.12;

export function timeScale(work: { from: number; to: number }[], end: number): TimeScale {
  const sorted = work.toSorted((a, b) => a.from - b.from);
  const from = sorted[0]?.from ?? end;
  const idle: TimeScale['gaps'] = [];
  let to = from;
  for (const span of [...sorted, { from: end, to: end }]) {
    if (span.from > to) idle.push({ from: to, to: span.from });
    to = Math.max(to, span.to);
  }
  const longest = Math.max(1, idle.reduce((rest, gap) => rest - (gap.to - gap.from), to - from) * GAP_SHARE);
  const gaps = idle.filter((gap) => gap.to - gap.from > longest);
  const drawn = (at: number): number =>
    gaps.reduce(
      (sum, gap) => sum - Math.max(0, Math.min(at, gap.to) - gap.from) * (1 - longest / (gap.to - gap.from)),
      at - from,
    );
  const whole = Math.max(1, drawn(to));
  return { from, to, gaps, place: (at) => Math.min(1, Math.max(0, drawn(at) / whole)) };
}
