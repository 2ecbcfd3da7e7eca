import { execa } from 'execa';
import { digest } from '../../model/digest';
import { Refusal } from '../../model/refusal';
import { inDataFolder } from '../store/data-folder';
import type { Repository } from '../workspace';
import { onPath } from './on-path';
import type { Command } from './run-program';

export const findTmux = (): string | null => onPath('tmux');

/** A server of its own, so that the user's tmux is left alone and the windows get this process's environment. */
const serverOf = (repo: Repository): string => `brigade-${digest(repo.state).slice(0, 8)}`;
export const attachLine = (repo: Repository): string => `tmux -L ${serverOf(repo)} attach`;

async function tmux(repo: Repository, args: string[]): Promise<string | null> {
  const { failed, stdout } = await execa(findTmux() ?? 'tmux', ['-u', '-L', serverOf(repo), ...args], {
    reject: false,
    stdin: 'ignore',
    cwd: inDataFolder(),
  });
  return failed ? null : stdout;
}

/** The first window keeps the session alive between workers, and ends by itself with the supervisor. */
export async function openTmux(repo: Repository, first: string[]): Promise<void> {
  if ((await tmux(repo, ['has-session'])) !== null) return;
  if (
    (await tmux(repo, [
      'new-session',
      '-d',
      '-s',
      'brigade',
      '-n',
      'run',
      '-x',
      '160',
      '-y',
      '50',
      '--',
      ...first,
    ])) === null
  ) {
    throw new Refusal('tmux could not start a session. Run without --host tmux.', 'setup');
  }
}

/** Returns the id of the window's process. */
export async function openWindow(
  repo: Repository,
  name: string,
  { program, args }: Command,
): Promise<number> {
  return Number(
    await tmux(repo, [
      'new-window',
      '-d',
      '-t',
      'brigade:',
      '-n',
      name,
      '-P',
      '-F',
      '#{pane_pid}',
      '--',
      program,
      ...args,
    ]),
  );
}
