// What a person does in their checkout between any two of Brigade's steps.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The project's files, without git's and Brigade's: `{ path: { text, mode } }`. */
export function filesIn(root, folder = '') {
  const entries = readdirSync(join(root, folder)).flatMap((name) => {
    const path = join(folder, name);
    if (name === '.git' || name === '.brigade') return [];
    const stat = statSync(join(root, path));
    if (stat.isDirectory()) return Object.entries(filesIn(root, path));
    return [[path, { text: readFileSync(join(root, path), 'latin1'), mode: stat.mode & 0o777 }]];
  });
  return Object.fromEntries(entries);
}

export const linesOf = (text) => text.match(/[^\n]*\n/g) ?? [];

/** Puts `words` on a new line, or in place of a line that `replaces` allows. */
export function editLine(file, words, choose, replaces = () => false) {
  const lines = existsSync(file) ? linesOf(readFileSync(file, 'latin1')) : [];
  const ending = lines[0]?.endsWith('\r\n') ? '\r\n' : '\n';
  const replaceable = [...lines.keys()].filter((at) => replaces(lines[at]));
  const at = choose(replaceable.length > 0 ? replaceable : [...lines.keys(), lines.length, lines.length]);
  const [gone] = lines.splice(at, replaceable.length > 0 ? 1 : 0, ...(words ? [words + ending] : []));
  writeFileSync(file, lines.join(''), 'latin1');
  return gone;
}

export function personIn(root, choose) {
  let count = 0;
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' });
  /** Git may refuse, as when there is nothing to commit. */
  const tries = (...args) => {
    try {
      return git(...args) || true;
    } catch {
      return false;
    }
  };
  const anyFile = () => {
    const all = Object.entries(filesIn(root)).filter(([path]) => !path.startsWith('.git'));
    const worked = all.filter(([, { text }]) => text.includes('work-'));
    return choose(worked.length > 0 ? choose([worked, worked, all]) : all)[0];
  };
  const edit = (words, replaces) => {
    const path = anyFile();
    editLine(join(root, path), words, choose, replaces);
    return path;
  };
  const mine = () => `user-${++count}`;
  const hasOwnCommit = () => tries('rev-parse', '--verify', 'HEAD~1');
  const settle = () => git('status', '--porcelain').match(/^(.U|U.|AA|DD)/m) && git('reset', '-q');

  const acts = {
    add: () => edit(mine()),
    change: () => edit(mine(), (line) => line.startsWith('base')),
    correct: () => edit(mine(), (line) => line.startsWith('work-')),
    cut: () => edit('', (line) => line.startsWith('work-')),
    hide: () => editLine(join(root, choose(['a/filtered.conf', 'other.conf'])), `local ${mine()}`, choose),
    create: () => writeFileSync(join(root, choose(['a', 'b', '.']), `mine-${count}.txt`), `${mine()}\n`),
    chmod: () => chmodSync(join(root, anyFile()), choose([0o600, 0o640, 0o750])),
    stage: () => tries('add', '--', choose(['.', anyFile()])),
    commit: () => (tries('add', choose(['-A', '-u'])), tries('commit', '-qm', 'Mine')),
    amend: () => hasOwnCommit() && tries('commit', '-q', '--amend', '-m', mine(), ...choose([[], ['-a']])),
    reset: () => tries('reset', '-q', choose(['--soft', '--mixed', '--mixed', '--hard']), 'HEAD~1'),
    restore: () => tries('restore', '--', choose(['a', 'b', anyFile()])),
    stash: () =>
      git('stash', 'list') ? (tries('stash', 'pop'), settle()) : tries('stash', '-u', '--', 'a', 'b'),
    switch: () => tries('switch', ...choose([['-c', `topic-${++count}`], ['-']])),
    rebase() {
      const tree = git('rev-parse', 'main^{tree}').trim();
      const upstream = git('commit-tree', '-p', 'main', '-m', `Upstream ${++count}`, tree).trim();
      if (!tries('rebase', '--autostash', upstream)) tries('rebase', '--abort');
      settle();
    },
    gc: () => (git('reflog', 'expire', '--expire=now', '--all'), git('gc', '-q', '--prune=now')),
  };
  return { git, acts };
}
