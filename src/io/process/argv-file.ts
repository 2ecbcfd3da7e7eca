import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { writeText } from '../files';
import { inDataFolder } from '../store/data-folder';
import { installRuntime } from '../store/install-runtime';
import { platform } from './platform';
import { type Command, launchOptions } from './run-program';

/** The same command, with its words in a file, for a terminal that would interpret them. */
export function relayed(command: Command): Command {
  const file = inDataFolder('relay', `${randomUUID()}.json`);
  writeText(file, JSON.stringify(command), 0o600);
  return brigadeCommand(['relay', file], inDataFolder());
}

/** Brigade's own command line, from the copy that outlives an update. */
export function brigadeCommand(words: string[], cwd: string): Command {
  const { command: program, args } = platform.launch(join(installRuntime().bin, 'brigade'));
  return { program, args: [...args, ...words], cwd, env: {} };
}

const ENDED_BY_SIGNAL = 143;
const START_MS = 3000;

export async function runRelayed(file: string): Promise<number> {
  const command = JSON.parse(readFileSync(file, 'utf8')) as Command;
  rmSync(file);
  // Ctrl+C is the program's own key.
  process.removeAllListeners('SIGINT').on('SIGINT', () => undefined);
  process.removeAllListeners('SIGTERM').on('SIGTERM', () => process.exit(0));
  const began = Date.now();
  const { exitCode = 0, code } = await execa(command.program, command.args, {
    ...launchOptions(command),
    stdio: 'inherit',
  });
  // The editor reports any other exit as a crash, which a chat that Brigade has ended is not.
  return code !== undefined ||
    (exitCode !== 0 && exitCode !== ENDED_BY_SIGNAL && Date.now() - began < START_MS)
    ? 1
    : 0;
}
