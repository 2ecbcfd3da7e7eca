import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onlyReads } from '../../src/guards/commands/read-only';

test.each([
  'ls -la',
  'cd src && cat a.ts | head -20',
  'grep -rn "a > b" src 2>/dev/null',
  'rg foo 2>&1 | sort | uniq -c',
  'git status --short && git --no-pager diff',
  'git -C app log --oneline -5',
  'git branch --show-current',
  'git stash list',
  "sed -n '10,20p' a.ts",
  "sed 's/a/b/g' a.ts",
  "awk -F: '{print $1}' a.txt",
  "find . -name '*.ts' | xargs wc -l",
  'for f in *.ts; do wc -l "$f"; done',
  'echo "$(pwd)"',
  'LC_ALL=C sort < a.txt',
  '[ -f a ] && echo yes || echo no',
  'node --version',
  'timeout 5 tail -f log',
])('only reads: %s', (command) => expect(onlyReads(command)).toBe(true));

test.each([
  'echo a > b',
  'cat a >> b',
  'ls &> out',
  'ls >& out',
  '{ ls; } > out',
  'cat <<END\n$(touch a)\nEND',
  'ls | tee out',
  'echo "$(rm a)"',
  'cat <(touch a)',
  'sed -i s/a/b/ a.ts',
  "sed -n 'w out' a.ts",
  "sed 's/a/b/w out' a.ts",
  'awk \'{print > "out"}\' a',
  'sort -uo a a',
  'sort $options a',
  'uniq a b',
  'find . -delete',
  'find . -exec touch {} +',
  'ls | xargs rm',
  'git diff --output=out',
  'git -c core.pager=x log',
  'git branch feature',
  'git stash',
  'git checkout a.ts',
  'npm test',
  './ls',
  'PATH=. ls',
  'ls() { rm a; }; ls',
  'env touch a',
  '$program',
  'ls "unclosed',
])('may write: %s', (command) => expect(onlyReads(command)).toBe(false));

test('never throws', () => {
  const shellLike = fc.string({ unit: fc.constantFrom(...'ls \'"`\\$(){}<>;|&\n'), maxLength: 60 });
  fc.assert(
    fc.property(fc.oneof(shellLike, fc.string()), (text) => void onlyReads(text)),
    { numRuns: 2000 },
  );
});
