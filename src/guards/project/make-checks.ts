import { posix } from 'node:path';
import { inFolder, type ProjectFiles } from './folders';
import { isRefusedIn, onlyChecks } from './only-checks';

export const MAKEFILE = /^(GNUm|M|m)akefile$/;

/** The targets that `make target` builds, itself included, and the recipe lines that they run. */
function expandTarget(makefile: string, target: string): { targets: Set<string>; lines: string[] } {
  const rules = [
    ...makefile.matchAll(/^([^\s#:=][^\n#:=]*)::?(?![:=])([^\n#;]*);?(.*(?:\n(?:[\t#].*|$))*)/gm),
  ];
  const [wanted, targets, lines] = [new Set([target]), new Set<string>(), [] as string[]];
  for (const name of wanted)
    for (const [, names = '', needs = '', recipe = ''] of rules) {
      if (!names.split(/\s+/).includes(name)) continue;
      targets.add(name);
      for (const other of needs.split(/\s+/)) if (other) wanted.add(other);
      for (const [, other = ''] of recipe.matchAll(/(?:\$\(MAKE\)|\bmake) +(\S+)/g)) wanted.add(other);
      lines.push(...recipe.split('\n').map((line) => line.replace(/^[\s@+-]+/, '').trim()));
    }
  return { targets, lines: lines.filter((line) => /^[^#]/.test(line)) };
}

/** Proposes `make check` and `make test`, unless they only run checks that are already `known`. */
export function makeChecks(files: ProjectFiles, folder: string, known: string[]): string[] {
  const name = files.list(folder).find((each) => MAKEFILE.test(each)) ?? '';
  const makefile = (files.read(posix.join(folder, name)) ?? '').replaceAll('\r', '').replaceAll('\\\n', ' ');
  const usable = ['check', 'test']
    .map((target) => ({ target, ...expandTarget(makefile, target) }))
    .filter(({ targets }) => targets.size > 0)
    .filter(({ lines }) =>
      lines.every((line) => onlyChecks(files, folder, line) && !isRefusedIn(files, folder, line)),
    )
    .filter(
      ({ lines }) => lines.length === 0 || lines.some((line) => !known.includes(inFolder(folder, line))),
    );
  return usable
    .filter((one) => !usable.some((other) => other.targets.has(one.target) && !one.targets.has(other.target)))
    .map(({ target }) => inFolder(folder, `make ${target}`));
}
