// Where each call of git is reported. It imports nothing, so `status` does not load execa.

let listener: ((line: string, failed: boolean) => void) | null = null;

/** From now on, each call of git in this process is reported with its exit code and its time. */
export function logGitCalls(to: NonNullable<typeof listener>): void {
  listener = to;
}

export function reportGitCall(line: () => string, failed: boolean): void {
  listener?.(line(), failed);
}
