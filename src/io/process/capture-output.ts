// Runs a short program for its output. An action starts git a hundred times or more, and through execa each
// start costs this process over twice as much.
import { type ChildProcess, execFile } from 'node:child_process';

export interface CaptureOptions {
  cwd: string;
  /** Changes to the inherited environment. `undefined` removes a variable. */
  env: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  timeout?: number;
  onStart(child: ChildProcess): void;
}

export interface Captured {
  /** Null where the program could not start, or was ended. */
  exit: number | null;
  stdout: Buffer;
  stderr: Buffer;
  /** How it ended, for a program that does not say so itself. */
  ending: string;
}

const NOTHING = Buffer.alloc(0);
const running = new Set<ChildProcess>();

/** Never rejects. A program that is still running when Brigade exits is ended. */
export function captureOutput(program: string, args: string[], options: CaptureOptions): Promise<Captured> {
  const { cwd, timeout } = options;
  const env = { ...process.env, ...options.env };
  return new Promise<Captured>((resolve) => {
    const child = execFile(
      program,
      args,
      { cwd, env, timeout, encoding: 'buffer', maxBuffer: 1024 ** 3, windowsHide: true },
      (error, stdout, stderr) => {
        running.delete(child);
        if (running.size === 0) process.off('exit', endAll);
        const code = error ? error.code : 0;
        const exit = typeof code === 'number' ? code : null;
        const ending = error?.killed
          ? 'it took too long.'
          : exit === null
            ? `it ended with ${error?.signal ?? code} in ${cwd}.`
            : `it ended with exit code ${exit}.`;
        resolve({ exit, stdout, stderr, ending });
      },
    );
    if (running.size === 0) process.on('exit', endAll);
    running.add(child);
    // A program may exit without reading its input.
    child.stdin?.on('error', () => undefined).end(options.input);
    options.onStart(child);
  }).catch((error: Error) => ({ exit: null, stdout: NOTHING, stderr: NOTHING, ending: error.message }));
}

function endAll(): void {
  for (const child of running) child.kill();
}
