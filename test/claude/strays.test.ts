import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../tools/paths.mjs';
import { sandbox } from '../../tools/sandbox.mjs';
import { bash } from '../../tools/steps.mjs';
import { good, jobFiles, piece, worker } from '../support/job';

const bin = (name) => join(ROOT, 'node_modules/.bin', name);

/** How, the command, and the paths that must be caught. Files named `old/…` exist beforehand. */
const WAYS = [
  ['a redirect', 'echo x > old/1', 'old/1'],
  ['an append', 'echo x >> old/2', 'old/2'],
  ['a new file', 'echo x > new.txt', 'new.txt'],
  ['an empty file', 'touch empty', 'empty'],
  ['a here-document', 'cat > old/3 <<EOF\nx\nEOF', 'old/3'],
  ['sed', 'sed -i.bak s/old/new/ old/4', 'old/4', 'old/4.bak'],
  ['tee', 'echo x | tee old/5', 'old/5'],
  ['a copy', 'cp src/01.txt old/6', 'old/6'],
  ['a rename', 'mv old/7 renamed', 'old/7', 'renamed'],
  ['a rename into its own files', 'mv old/8 src/mine.txt', 'old/8'],
  ['a renamed folder', 'mv folder moved', 'folder/a', 'moved/a'],
  ['a deletion', 'rm old/9', 'old/9'],
  ['a deleted folder', 'rm -r doomed', 'doomed/deep/a'],
  ['truncation', ': > old/10', 'old/10'],
  ['a change of mode', 'chmod +x old/11', 'old/11'],
  ['a new symlink', 'ln -s old/1 link', 'link'],
  ['a file turned into a symlink', 'ln -sf 1 old/12', 'old/12'],
  ['a write through an owned symlink', 'ln -s ../old/13 src/door && echo x > src/door', 'old/13'],
  ['a write through an owned hard link', 'ln old/14 src/hard && echo x >> src/hard', 'old/14'],
  ['a file turned into a folder', 'rm old/15 && mkdir old/15 && touch old/15/in', 'old/15', 'old/15/in'],
  ['a node script', `node -e "fs.writeFileSync('old/16', 'x')"`, 'old/16'],
  ['a python script', `python3 -c "open('old/17', 'w').write('x')"`, 'old/17'],
  ['a formatter', `'${bin('prettier')}' --write messy.js`, 'messy.js'],
  [
    'the same size, with its time put back',
    'cp -p old/18 "$TMPDIR/was" && echo new > old/18 && touch -r "$TMPDIR/was" old/18',
    'old/18',
  ],
  ['an archive', 'tar cf "$TMPDIR/a.tar" -C old 19 && tar xf "$TMPDIR/a.tar"', '19'],
  ['find -exec', `find old -name 20 -exec sh -c 'echo x > "$1"' _ {} \\;`, 'old/20'],
  ['a command that then fails', 'echo x > old/21; false', 'old/21'],
  ['a background job', '(echo x > old/22 &) ; sleep 0.3', 'old/22'],
  ['an odd name', `echo x > 'né w [1] $x.txt'`, 'né w [1] $x.txt'],
  ['a name that only begins like its own', 'echo x > src/01.txt.orig', 'src/01.txt.orig'],
  ['git mv', 'git mv old/23 git-moved', 'old/23', 'git-moved'],
  ['a file hidden from git', 'git update-index --assume-unchanged old/24 && echo x > old/24', 'old/24'],
  ['a change that it commits', 'echo x > old/25 && git commit -qm sneak old/25', 'old/25'],
  ['new ignore rules', 'echo hidden >> .gitignore', '.gitignore'],
  ['a nested repository', 'git init -q nested && echo x > nested/a', 'nested'],
  ["a lock file whose manifest is another's", 'echo {} > package-lock.json', 'package-lock.json'],
  ['the plan', 'echo x >> .brigade/plan.md', '.brigade/plan.md'],
  ["another piece's prompt", 'rm .brigade/prompts/02-part.md', '.brigade/prompts/02-part.md'],
  ['the settings', `echo '{"ownership":"warn"}' > .brigade/config.json`, '.brigade/config.json'],
  ['lines taken out of the notes', 'echo gone > .brigade/context.md', '.brigade/context.md'],
];

const make = (...paths) =>
  paths.map((path) => `mkdir -p "$(dirname '${path}')" && echo x > '${path}'`).join(' && ');

/** What, the command, and a path that shows that it really happened. */
const INNOCENTS = [
  ['python bytecode', 'python3 -m compileall -q py', 'py/__pycache__'],
  ['a virtual environment', 'python3 -m venv --without-pip .venv', '.venv/pyvenv.cfg'],
  ['a virtual environment by another name', 'python3 -m venv --without-pip env3', 'env3/pyvenv.cfg'],
  ['the lock file of its own manifest', 'npm install --offline --no-audit ./lib', 'package-lock.json'],
  ['installed packages', 'test -L node_modules/lib', 'node_modules/.package-lock.json'],
  ["TypeScript's build info", `'${bin('tsc')}' -p lib`, 'lib/tsconfig.tsbuildinfo'],
  ["ESLint's cache", `'${bin('eslint')}' --no-config-lookup --cache lib/index.js`, '.eslintcache'],
  ["Prettier's cache", `'${bin('prettier')}' --cache --check lib/index.js`, 'node_modules/.cache/prettier'],
  ["Vitest's cache", `'${bin('vitest')}' run --globals`, 'node_modules/.vite'],
  ['ignored build output', `'${bin('esbuild')}' lib/index.js --outdir=dist`, 'dist/index.js'],
  ['an ignored log', 'echo x > debug.log', 'debug.log'],
  ["pytest's cache", make('.pytest_cache/v/cache/lastfailed'), '.pytest_cache'],
  ["mypy's and ruff's caches", make('.mypy_cache/3.12/a.json', 'py/.ruff_cache/0'), '.mypy_cache'],
  ['an editable install', make('py/shop.egg-info/PKG-INFO'), 'py/shop.egg-info'],
  ['coverage', make('.coverage', 'coverage/lcov.info', 'coverage/index.html'), 'coverage'],
  ["Cargo's output", make('rust/target/debug/shop'), 'rust/target'],
  ['the lock file of an owned crate', make('rust/Cargo.lock'), 'rust/Cargo.lock'],
  ["Gradle's output", make('jvm/build/a.class', 'jvm/.gradle/8/lock'), 'jvm/build'],
  ["Next.js's output", make('.next/trace'), '.next'],
  ["the Finder's and vim's files", make('old/.DS_Store', 'old/.1.swp'), 'old/.DS_Store'],
  [
    'a remembered permission',
    `mkdir -p .claude && node -e "fs.writeFileSync('.claude/settings.local.json', '{}')"`,
    '.claude/settings.local.json',
  ],
  [
    'a decision added to the notes',
    `echo '- cents, not floats' >> .brigade/context.md`,
    '.brigade/context.md',
  ],
  ['a touched file', 'touch old/1', 'old/1'],
  ['a file written back as it was', 'cp old/2 "$TMPDIR/2" && cp "$TMPDIR/2" old/2', 'old/2'],
  ['a change taken back', 'echo x > old/3 && echo old > old/3', 'old/3'],
  ['a scratch file that it removes', 'echo x > scratch && rm scratch', '.'],
  ['an empty folder', 'mkdir -p made/empty', 'made/empty'],
  ['a file outside the project', 'echo x > ../note', '../note'],
  ['a new file in its own folder', make('src/own/deep/new.txt'), 'src/own/deep/new.txt'],
  ['an owned name with brackets', make('app/(auth)/[id]/page.tsx'), 'app/(auth)/[id]/page.tsx'],
  ["the user's earlier edit", 'grep -q mine old/4', 'old/4'],
  ["the user's earlier new file", 'cat draft.txt', 'draft.txt'],
  ["the user's earlier deletion", 'test ! -e old/5', 'old'],
  ['staging', 'git add old/4', 'old/4'],
];

const OLD = Object.fromEntries(Array.from({ length: 25 }, (_, index) => [`old/${index + 1}`, 'old\n']));

function afterWorking(rows, { owns, files, before, flags = [] }) {
  const seen = {};
  beforeAll(async () => {
    seen.box = await sandbox({
      files: {
        ...jobFiles([piece('01', { owns }), piece('02', { owns: ['old/', 'lib/index.js'] })]),
        ...OLD,
        ...files,
      },
      scenes: [worker('01', [good('01'), ...rows.map(([, command]) => bash(command))])],
    });
    before?.(seen.box);
    await seen.box.brigade(['start', '01', '--headless', '--yes', ...flags]);
    [seen.piece] = (await seen.box.status()).pieces;
  });
  afterAll(() => seen.box.close());
  return seen;
}

describe.each([
  ['the checkout', []],
  ['a worktree', ['--worktree']],
])('a stray in %s', (_, flags) => {
  const seen = afterWorking(WAYS, {
    flags,
    owns: ['src/01.txt', 'src/mine.txt', 'src/door', 'src/hard'],
    files: { 'folder/a': 'a', 'doomed/deep/a': 'a', 'messy.js': 'a  =  1', 'package.json': '{}' },
  });
  test.each(WAYS)('is caught: %s', (_, __, ...paths) =>
    expect(seen.piece.strays).toEqual(expect.arrayContaining(paths)),
  );
  test('fails the piece, and nothing else is called one', () => {
    expect(seen.piece.status).toBe('failed');
    expect(seen.piece.strays.toSorted()).toEqual(WAYS.flatMap(([, , ...paths]) => paths).toSorted());
  });
});

describe('no alarm', () => {
  const seen = afterWorking(INNOCENTS, {
    owns: ['src/01.txt', 'src/own/', 'package.json', 'rust/Cargo.toml', 'app/(auth)/[id]/page.tsx'],
    files: {
      '.gitignore': 'dist/\n*.log\n',
      'package.json': '{ "name": "shop" }',
      'py/shop.py': 'x = 1\n',
      'lib/package.json': '{ "name": "lib", "version": "1.0.0" }',
      'lib/index.js': 'export const a = 1;\n',
      'lib/a.test.js': "test('a', () => {});\n",
      'lib/tsconfig.json':
        '{ "compilerOptions": { "incremental": true, "noEmit": true, "allowJs": true, "lib": ["es5"] }, "files": ["index.js"] }',
      'rust/Cargo.toml': '',
      'jvm/build.gradle': '',
    },
    before(box) {
      box.write('old/4', 'mine\n');
      box.write('draft.txt', 'mine\n');
      box.git('rm', '-q', 'old/5');
    },
  });
  test.each(INNOCENTS)('for %s', (_, __, path) => {
    expect(seen.box.exists(path)).toBe(true);
    expect(seen.piece.strays.filter((stray) => stray.startsWith(path))).toEqual([]);
  });
  test('and the piece is verified', () => {
    expect(seen.box.heard(/Exit code/).map(({ last }) => last)).toEqual([]);
    expect(seen.piece).toMatchObject({ status: 'verified', strays: [] });
  });
});
