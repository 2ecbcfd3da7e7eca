// Asks a program on this machine about itself, such as for its version.
import { homedir } from 'node:os';
import { runToEnd } from '../../io/process/run-program';
import { CLEAN_ENV } from './run-command';

/** Runs the program in the user's home folder, so that it loads nothing from an untrusted repository. */
export const askProgram = (program: string, args: string[]): ReturnType<typeof runToEnd> =>
  runToEnd({ program, args, cwd: homedir(), env: CLEAN_ENV });

export const versionIn = (text: string): string | undefined => /\d+\.\d+(\.\d+)?/.exec(text)?.[0];
export const isOlder = (version: string, than: string): boolean =>
  version.localeCompare(than, 'en', { numeric: true }) < 0;
