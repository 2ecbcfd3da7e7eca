// Lays out `test/fixtures/v1-worktree`, a job as commit 43d80b6 left it, in a sandbox that has no repository.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import which from 'which';
import { ROOT } from '../../tools/paths.mjs';

const STORED = join(ROOT, 'test/fixtures/v1-worktree');

/** Puts the project in `dir`, and returns the worktree in which piece 04 rests. */
export function layOutStoredJob(box, dir = box.dir) {
  box.env.XDG_DATA_HOME = join(box.home, '.local/share');
  const worktrees = join(box.env.XDG_DATA_HOME, 'brigade/worktrees');
  const places = { PROJECT: dir, WORKTREES: worktrees, TRANSCRIPTS: box.home, GIT: which.sync('git') };
  box.git('init', '-q', dir);
  const input = readFileSync(join(STORED, 'objects.pack'));
  execFileSync('git', ['unpack-objects', '-q'], { cwd: dir, env: box.env, input });
  for (const [part, to] of Object.entries({ checkout: dir, git: join(dir, '.git'), worktrees })) {
    const from = join(STORED, part);
    for (const entry of readdirSync(from, { recursive: true, withFileTypes: true })) {
      if (!entry.isFile()) continue;
      const file = join(entry.parentPath, entry.name);
      const text = readFileSync(file, 'utf8').replace(/\{\{(\w+)\}\}/g, (_, name) => places[name]);
      // Git cannot store a file that is named `.git`.
      box.write(join(to, relative(from, file).replace('dot-git', '.git')), text);
    }
  }
  const worktree = join(worktrees, readdirSync(worktrees)[0]);
  // Nothing was staged, so the indexes are not stored.
  for (const top of [dir, worktree]) box.git('-C', top, 'reset', '-q');
  return worktree;
}
