// Where worktrees lie. Each has a holder folder of its own: `<root>/<name>/in/<repository>-<name>`.
import { mkdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, sep } from 'node:path';
import { namesOrNone } from '../files';
import { realTarget, statOf } from '../paths';
import { isInside } from '../process/platform';
import { inDataFolder } from '../store/data-folder';
import type { Repository } from '../workspace';

/** Make, node-gyp and many scripts break on a path with a space, and macOS's data folder has one. */
const isPlain = (path: string): boolean => /^[\p{L}\p{N}_.\-/\\:@+]+$/u.test(path);

function roots(): string[] {
  const uid = process.getuid?.();
  const shared = `/var/tmp/brigade-${uid}`;
  // Anybody can make a folder there, so one that is not this user's is never used.
  const isOurs = uid !== undefined && (statOf(shared)?.uid ?? uid) === uid;
  const folders = [
    inDataFolder(),
    join(homedir(), '.local', 'share', 'brigade'),
    ...(isOurs ? [shared] : []),
  ];
  return folders.map((folder) => realTarget(join(folder, 'worktrees')));
}

/** Outside the repository: test runners and linters would pick up a nested one. */
export function worktreePath(repo: Repository, name: string): string {
  const [usual = '', ...others] = roots();
  const root = [usual, ...others].find(isPlain) ?? usual;
  return join(root, name, 'in', `${basename(repo.top).replace(/[^\w.-]/g, '_')}-${name}`);
}

/** The folder to delete with a worktree. Null for a path that is not in one of Brigade's own folders. */
export function holderOf(worktree: string): string | null {
  const root = roots().find((each) => each !== worktree && isInside(each, worktree));
  return root ? join(root, relative(root, worktree).split(sep)[0] ?? '') : null;
}

const MOST_NEIGHBOURS = 500;

/** Makes the two folders above a worktree, with links to what lies beside the checkout, so `../shared` is found. */
export function linkNeighbours(checkout: string, worktree: string): void {
  mkdirSync(dirname(worktree), { recursive: true, mode: 0o700 });
  for (const up of ['..', '../..']) {
    const names = namesOrNone(join(checkout, up));
    for (const name of names.length > MOST_NEIGHBOURS ? [] : names) {
      const [source, link] = [join(checkout, up, name), join(worktree, up, name)];
      const isHidden = name.startsWith('.') && (name === '.git' || !statOf(source)?.isFile());
      if (isHidden || isInside(source, checkout) || isInside(source, worktree) || isInside(link, worktree))
        continue;
      try {
        symlinkSync(source, link, 'junction');
      } catch {
        // Windows links only folders. If a check needs the file, the trial of a worktree shows that.
      }
    }
  }
}
