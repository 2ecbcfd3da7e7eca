// Notices that the project's folder has been moved or copied. The journal names worktrees and processes that
// lie outside the folder, and those of a copy's journal belong to the original.
import { join } from 'node:path';
import type { JournalEvent } from '../../model/events';
import { jsonIn } from '../../model/json';
import type { Ticket } from '../../model/ticket';
import { exists, readText, writeText } from '../files';
import { inodeOf, isSameFolder } from '../folder-identity';
import { gitDirOf, type Repository } from '../workspace';
import { readEvents } from './journal';
import { sessionFolder, ticketFile } from './session-files';

/** Where the project was when Brigade last acted in it. `inode` is that of the `state` folder. */
interface Home {
  top: string;
  state: string;
  inode?: string;
}

export interface Relocation {
  /**
   * A `twin` is a copy that still shares its git folder with the original, as that of a linked worktree does.
   */
  kind: 'moved' | 'copied' | 'twin';
  /** The top of the repository as it was. */
  from: string;
}

const homeFile = (repo: Repository): string => join(repo.state, 'home.json');

function homeOf(repo: Repository): Home | null {
  const noted = jsonIn<Home>(readText(homeFile(repo)) ?? '');
  if (noted) return noted;
  // Earlier releases kept no such note, but each session's ticket names the same folders.
  const last = readEvents(repo.state).findLast(
    (event): event is JournalEvent & { session: string } =>
      event.type === 'started' || event.type === 'resumed',
  );
  const ticket = last && jsonIn<Ticket>(readText(ticketFile(sessionFolder(repo.state, last.session))) ?? '');
  return ticket ? { top: ticket.checkout, state: ticket.state } : null;
}

/** How the project has come to be here. Null if it is where it was, also when seen by another path. */
export function relocationOf(repo: Repository): Relocation | null {
  const home = homeOf(repo);
  if (!home) return null;
  const from = home.top;
  if (isSameFolder(home.state, repo.state)) {
    if (isSameFolder(from, repo.top)) return null;
    const isShared = exists(join(from, '.git')) && isSameFolder(gitDirOf(from), repo.gitDir);
    return { kind: isShared ? 'twin' : 'moved', from };
  }
  const originalIsThere = exists(home.state) && exists(join(home.state, '..', '..', 'HEAD'));
  // The original may have been moved since it was copied, so a new inode counts as a copy too.
  const isNewFolder = home.inode !== undefined && home.inode !== inodeOf(repo.state);
  return { kind: originalIsThere || isNewFolder ? 'copied' : 'moved', from };
}

/**
 * Notes that this is the project's place. Call it under the job's lock, once any relocation is journalled.
 */
export function noteHome(repo: Repository): void {
  const home = homeOf(repo);
  // Worktrees may be linked by the path that is noted, so it stays for as long as it leads here.
  const { top, state } = home && !relocationOf(repo) ? home : repo;
  const text = JSON.stringify({ top, state, inode: inodeOf(repo.state) } satisfies Home);
  if (readText(homeFile(repo)) !== text) writeText(homeFile(repo), text);
}
