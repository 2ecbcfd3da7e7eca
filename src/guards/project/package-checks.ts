// Proposes checks from the scripts in package.json, including those of a monorepo's packages.
import { inFolder, isBelow, projectFolders, type ProjectFiles } from './folders';
import { isRefusedIn, onlyChecks } from './only-checks';
import { isMonorepo, scriptIn } from './package-json';
import { lockFor, packageManagerFor } from './setup';

/** Script names, of which one per row is used. The build is first, since types and tests often need it. */
const SCRIPTS = [
  ['build'],
  ['typecheck', 'type-check', 'types', 'check-types', 'check:types', 'test:types', 'lint:types', 'tsc'],
  ['lint', 'lint:check', 'check:lint'],
  ['format:check', 'fmt:check', 'check:format', 'prettier:check'],
  ['check'],
  ['test', 'test:run', 'test:unit', 'test:ci'],
];
/** The command that runs a script in every package. For yarn and bun it differs between versions. */
const IN_EVERY_MEMBER: Record<string, string> = {
  npm: 'npm run --workspaces --if-present',
  pnpm: 'pnpm -r --if-present run',
};
const RUNS_MEMBERS = /\b(turbo|lerna|nx|workspaces)\b| (-r|--recursive|--filter|-ws)\b/;

export const isScriptCheck = (files: ProjectFiles, folder: string, name: string): boolean =>
  !/^$|no test specified/.test(scriptIn(files, folder, name) ?? '') &&
  onlyChecks(files, folder, `npm run ${name}`);

export function packageChecks(files: ProjectFiles, folder: string, top: string): string[] {
  const manager = packageManagerFor(files, folder, top);
  const isMember = (other: string): boolean =>
    isBelow(other, folder) && lockFor(files, other, 'package.json', top)?.folder !== other;
  const members = isMonorepo(files, folder) ? projectFolders(files).filter(isMember) : [];
  const having = (name: string): string[] => members.filter((member) => scriptIn(files, member, name));
  const command = (at: string, name: string): string => {
    const script = scriptIn(files, at, name) ?? '';
    const run = name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`;
    // These test runners watch for changes unless they are told to run once.
    if (/(react-scripts|craco|react-app-rewired) test/.test(script)) return inFolder(at, `CI=true ${run}`);
    const once = /\bng test$/.test(script) ? `${manager === 'npm' ? ' --' : ''} --watch=false` : '';
    return inFolder(at, run + once);
  };
  // Check each package's script here: the command guard cannot see it behind a command that runs them all.
  const suitsAll = (name: string): boolean =>
    having(name).every(
      (member) => isScriptCheck(files, member, name) && !isRefusedIn(files, member, `npm run ${name}`),
    );

  return SCRIPTS.flatMap((names) => {
    const own = names.find(
      (name) =>
        isScriptCheck(files, folder, name) &&
        (!RUNS_MEMBERS.test(scriptIn(files, folder, name) ?? '') || suitsAll(name)),
    );
    if (own) return command(folder, own);
    const each = members.flatMap((member) => {
      const name = names.find((name) => isScriptCheck(files, member, name));
      return name ? { member, name } : [];
    });
    const [shared, ...others] = new Set(each.map(({ name }) => name));
    const inEveryMember = IN_EVERY_MEMBER[manager];
    if (inEveryMember && shared && others.length === 0 && suitsAll(shared))
      return inFolder(folder, `${inEveryMember} ${shared}`);
    return each.map(({ member, name }) => command(member, name));
  });
}
