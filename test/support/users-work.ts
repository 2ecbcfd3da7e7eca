import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const USERS_FILES = {
  '.gitignore': '*.secret\n',
  'staged.txt': 'old\n',
  'edited.txt': 'old\n',
  'both.txt': 'old\n',
};

/** Leaves staged, unstaged, untracked and ignored work in the checkout. Returns a way to read it all back. */
export function leaveUsersWork(box) {
  box.write('staged.txt', 'staged\r\n');
  box.write('both.txt', 'staged\n');
  box.git('add', 'staged.txt', 'both.txt');
  const loose = {
    'both.txt': 'and edited',
    'edited.txt': 'edited\n',
    'src/notes.txt': 'untracked',
    'src/key.secret': Buffer.from([0, 255, 13]),
  };
  for (const [path, content] of Object.entries(loose)) box.write(path, content);
  return () => ({
    bytes: ['staged.txt', ...Object.keys(loose)].map((path) =>
      readFileSync(join(box.dir, path)).toString('hex'),
    ),
    staged: box.git('diff', '--cached'),
    stashes: box.git('stash', 'list'),
  });
}

export const worktreesOf = (box) => box.git('worktree', 'list').split('\n').slice(1);
