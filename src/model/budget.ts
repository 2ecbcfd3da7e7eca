// A run's budget as people type it, and the one that Brigade proposes.
import { Refusal } from './refusal';

const LEAST_BUDGET = 0.001;
const MOST_BUDGET = 100_000;

/** Reads dollars, with a decimal point or a decimal comma. "none" is null. */
export function readBudget(typed: string): number | null {
  if (/^\s*none\s*$/i.test(typed)) return null;
  const text = typed.replace(/\$|usd|dollars?/gi, '').trim();
  if (/^\d{1,3},\d{3}$/.test(text))
    throw new Refusal(
      `"${typed}" could mean ${text.replace(',', '')} or ${Number(text.replace(',', '.'))} dollars. Write one of those.`,
      'setup',
    );
  const budget = Number(/^\d*,\d\d?$/.test(text) ? text.replace(',', '.') : text.replace(/,(?=\d{3}\.)/, ''));
  if (budget >= LEAST_BUDGET && budget <= MOST_BUDGET) return budget;
  throw new Refusal(
    `"${typed}" is not a budget. Give dollars, from ${LEAST_BUDGET} to ${MOST_BUDGET}, or "none".`,
    'setup',
  );
}

/** What a finished job has cost. One that was done in one session counts as one piece. */
export interface JobCost {
  cost: number;
  pieces: number;
  at: number;
}

export interface CostRange {
  least: number;
  most: number;
  /** How many earlier jobs it rests on. */
  jobs: number;
}

/** Prices and habits change, so only the latest jobs count. */
const JOBS_COUNTED = 10;

/** What the earlier jobs have cost: for this many pieces, or as a whole where the job has no plan yet. */
export function costRange(earlier: JobCost[], pieces: number | null): CostRange | null {
  const costs = earlier
    .toSorted((a, b) => b.at - a.at)
    .slice(0, JOBS_COUNTED)
    .map((job) => (pieces === null ? job.cost : (job.cost / job.pieces) * Math.max(1, pieces)));
  return costs.length > 0
    ? { least: Math.min(...costs), most: Math.max(...costs), jobs: costs.length }
    : null;
}

/** A budget that stops a runaway and not an ordinary job: $20, $3 a piece, or twice the dearest estimate. */
export const proposedBudget = (range: CostRange | null, pieces: number | null): number =>
  Math.min(MOST_BUDGET, 5 * Math.ceil(Math.max(20, 3 * (pieces ?? 0), 2 * (range?.most ?? 0)) / 5));
