/** Wrong usage or set-up, found before anything is spent. */
export class UsageError extends Error {}

/** A trial ended for a reason that says nothing about its solution, such as a usage limit or an outage. */
export class TrialInterrupted extends Error {
  /** `cost` is what the trial had spent by then, or null if that is unknown. */
  constructor(message, cost) {
    super(message);
    this.cost = cost;
  }
}
