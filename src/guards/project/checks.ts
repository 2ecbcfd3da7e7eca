// Proposes the checks that a project itself relies on, from its manifests.
import { posix } from 'node:path';
import type { CommandRules } from '../commands/call';
import { callsIn } from '../commands/calls';
import { judgeCommand } from '../commands/judge';
import { quoted } from '../commands/syntax';
import { locksAmong } from '../locks';
import { isBelow, projectFolders, type ProjectFiles } from './folders';
import { packageIn, packageLockFor } from './setup';

/** One script of each group is taken. The build comes first, since types and tests often need its output. */
const SCRIPTS = [
  ['build'],
  ['typecheck', 'type-check', 'types', 'check-types', 'check:types', 'test:types', 'lint:types', 'tsc'],
  ['lint', 'lint:check', 'check:lint'],
  ['format:check', 'fmt:check', 'check:format', 'prettier:check'],
  ['check'],
  ['test', 'test:unit', 'test:ci'],
];
/** A script with one of these flags rewrites files or never ends, so it checks nothing. */
const NO_CHECK = /^--(write|fix|apply|apply-unsafe|watch|watchAll|ui)(=true)?$/;

type Proposer = (files: ProjectFiles, folder: string, top: string) => string[];

/** A subfolder has checks of its own only where no folder above it has that manifest, or it has its own lock. */
const PROPOSERS: Record<string, Proposer> = {
  'package.json': packageChecks,
  'pyproject.toml': pythonChecks,
  'Cargo.toml': () => ['cargo test --workspace'],
  'go.mod': () => ['go vet ./...', 'go test ./...'],
};

/** `top` leads from the workspace to the top of its repository. */
export function proposeChecks(files: ProjectFiles, top = '.'): string[] {
  const folders = projectFolders(files);
  const found = Object.entries(PROPOSERS).flatMap(([manifest, propose]) => {
    const holders = folders.filter((folder) => files.list(folder).includes(manifest));
    const standsAlone = (folder: string): boolean =>
      !holders.some((other) => isBelow(folder, other)) ||
      locksAmong(files.list(folder)).some((lock) => lock.manifest === manifest);
    return holders
      .filter(standsAlone)
      .flatMap((folder) =>
        propose(files, folder, top).map((check) =>
          folder === '.' ? check : `cd ${quoted(folder)} && ${check}`,
        ),
      );
  });
  const makefile = ['GNUmakefile', 'Makefile', 'makefile'].map(files.read).find(Boolean) ?? '';
  const targets = ['check', 'test'].filter((name) => new RegExp(`^${name} *:(?!=)`, 'm').test(makefile));
  // A Makefile often just calls one of the others, which need not run twice.
  return [
    ...found,
    ...targets.filter((name) => !onlyCalls(makefile, name, found)).map((name) => `make ${name}`),
  ];
}

function onlyCalls(makefile: string, target: string, checks: string[]): boolean {
  const recipe = new RegExp(`^${target} *: *\\r?\\n((?:\\t.*(?:\\r?\\n|$))+)`, 'm').exec(makefile)?.[1];
  const lines = recipe?.trim().split(/\s*\n\s*/) ?? [''];
  return lines.every((line) => checks.includes(line.replace(/^@/, '')));
}

function rulesIn(files: ProjectFiles, folder: string): CommandRules {
  const scripts = packageIn(files, folder)?.scripts ?? {};
  return {
    approvals: [],
    isolated: false,
    owns: () => false,
    script: (name) => (typeof scripts[name] === 'string' ? scripts[name] : undefined),
  };
}

/** Whether the command guard would refuse this check to a worker, as it would one that publishes or deletes. */
export function isRefusedCheck(files: ProjectFiles, check: string): boolean {
  // The guard reads the scripts of one package.json, so it is shown the check from within that folder.
  const [, folder = '.', command = check] = /^cd '?([^'&]+?)'? && (.*)$/s.exec(check) ?? [];
  return judgeCommand(command, rulesIn(files, folder)) !== null;
}

function packageChecks(files: ProjectFiles, folder: string, top: string): string[] {
  const manifest = packageIn(files, folder);
  const named = typeof manifest?.packageManager === 'string' ? manifest.packageManager : '';
  const manager = /^(pnpm|yarn|bun)/.exec(packageLockFor(files, folder, top) ?? named)?.[1] ?? 'npm';
  const isCheck = (at: string, name: string): boolean => {
    const rules = rulesIn(files, at);
    const script = rules.script(name);
    if (!script || script.includes('no test specified')) return false;
    return !callsIn(script, rules).some(({ args }) => args.some((arg) => NO_CHECK.test(arg)));
  };
  const isMonorepo = manifest?.workspaces !== undefined || files.list(folder).includes('pnpm-workspace.yaml');
  const members = isMonorepo ? projectFolders(files).filter((other) => isBelow(other, folder)) : [];
  const inEveryMember = { npm: 'npm run --workspaces --if-present', pnpm: 'pnpm -r --if-present run' }[
    manager
  ];

  return SCRIPTS.flatMap((names) => {
    const own = names.find((name) => isCheck(folder, name));
    if (own) {
      // This one watches unless it believes itself to be in CI.
      const env = /react-scripts test/.test(rulesIn(files, folder).script(own) ?? '') ? 'CI=true ' : '';
      return own === 'test' && manager !== 'bun' ? `${env}${manager} test` : `${env}${manager} run ${own}`;
    }
    const shared = names.find((name) => {
      const having = members.filter((member) => rulesIn(files, member).script(name));
      return having.length > 0 && having.every((member) => isCheck(member, name));
    });
    return shared && inEveryMember ? `${inEveryMember} ${shared}` : [];
  });
}

function pythonChecks(files: ProjectFiles, folder: string): string[] {
  const names = files.list(folder);
  const pyproject = files.read(posix.join(folder, 'pyproject.toml')) ?? '';
  const runner = ['uv', 'poetry', 'pdm'].find((tool) => names.includes(`${tool}.lock`));
  const inVenv = ['.venv/bin', 'venv/bin', '.venv/Scripts', 'venv/Scripts'].find(
    (bin) => files.list(posix.join(folder, bin)).length > 0,
  );
  const python = runner ? `${runner} run python` : inVenv ? `${inVenv}/python` : 'python3';
  const tests = ['tests', 'test'].find((name) => names.includes(name));
  const usesUnittest = (name: string): boolean =>
    /^test.*\.py$/.test(name) &&
    /^(import|from) unittest\b(?!\.mock| import mock)/m.test(
      files.read(posix.join(folder, tests ?? '', name)) ?? '',
    );
  const hasPytest =
    /\bpytest\b/.test(pyproject) || names.includes('pytest.ini') || names.includes('conftest.py');
  const onlyUnittest = !hasPytest && tests && files.list(posix.join(folder, tests)).some(usesUnittest);
  return [
    (/^\[tool\.ruff\b/m.test(pyproject) || names.includes('ruff.toml')) && 'ruff check --no-fix .',
    (/^\[tool\.mypy\b/m.test(pyproject) || names.includes('mypy.ini')) &&
      (/^(files|packages) *=/m.test(pyproject) ? 'mypy' : 'mypy .'),
    onlyUnittest ? `unittest discover -s ${tests}` : (hasPytest || tests !== undefined) && 'pytest',
  ].flatMap((module) => (module ? `${python} -m ${module}` : []));
}
