import type { Agreed } from './intent';

/**
 * Brigade will not or cannot do what was asked. The message names the cause and the next step.
 * `job`: the job is not in a state for it. `setup`: the request or the machine is wrong.
 */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly kind: 'job' | 'setup' = 'job',
  ) {
    super(message);
  }
}

/** The rulebook refused an intent, and nothing was changed. Agreeing to `offer` would allow it. */
export class NotAllowed extends Refusal {
  constructor(
    message: string,
    kind: Refusal['kind'],
    readonly offer?: keyof Agreed,
  ) {
    super(message, kind);
  }
}

const DISK_FAULTS: Record<string, string | undefined> = {
  ENOSPC: 'The disk is full. Free some space',
  EDQUOT: 'The disk is full. Free some space',
  EROFS: 'The folder is read-only. Make it writable',
  EACCES: 'Brigade has no permission there. Make the folder writable',
};

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause = DISK_FAULTS[(error as { code?: string }).code ?? ''];
  return cause ? `${cause}, then try again. (${error.message})` : error.message;
}
