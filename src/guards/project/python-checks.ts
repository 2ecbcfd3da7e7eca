import { posix } from 'node:path';
import { quoted } from '../commands/syntax';
import { toolOf } from '../lock-files';
import { foldersUp, inFolder, type ProjectFiles } from './folders';
import { lockFor } from './setup';

export const PYTHON_MANIFEST =
  /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|(tox|pytest)\.ini|manage\.py|[\w-]*requirements[\w-]*\.txt)$/;
const TEST_FILE = /(^|\/)(test[^/]*|[^/]*_test)\.py$/;
const VENVS = ['.venv', 'venv', 'env'].flatMap((venv) => [`${venv}/bin`, `${venv}/Scripts`]);

/** In a job's own folder, `bin` is a link to the user's, and a link lists as empty. */
const hasPython = ({ list }: ProjectFiles, bin: string): boolean =>
  list(bin).some((name) => /^python(\.exe)?$/.test(name)) ||
  ['pyvenv.cfg', posix.basename(bin)].every((name) => list(posix.dirname(bin)).includes(name));

function interpreter(files: ProjectFiles, folder: string, top: string): string {
  const lock = lockFor(files, folder, 'pyproject.toml', top) ?? lockFor(files, folder, 'Pipfile', top);
  if (lock) return `${toolOf(lock)} run python`;
  const bin = foldersUp(folder, top)
    .flatMap((_, up) => VENVS.map((venv) => '../'.repeat(up) + venv))
    .find((venv) => hasPython(files, posix.join(folder, venv)));
  return bin ? `${bin}/python` : 'python3';
}

export function pythonChecks(files: ProjectFiles, folder: string, top: string): string[] {
  const list = (path: string): string[] => files.list(posix.join(folder, path));
  const read = (path: string): string => files.read(posix.join(folder, path)) ?? '';
  const names = list('.');
  const settings = names
    .filter((name) => PYTHON_MANIFEST.test(name) || /^\.?mypy\.ini$/.test(name))
    .map((name) => read(name).trim())
    .join('\n');
  const uses = (section: RegExp, file: RegExp): boolean =>
    section.test(settings) || names.some((name) => file.test(name));

  const below = (path: string): string[] => list(path).map((name) => `${path}/${name}`);
  const tests = [
    ...['tests', 'test'].flatMap(below).flatMap((path) => [path, ...below(path)]),
    ...names,
  ].filter((path) => TEST_FILE.test(path));
  const runner = (): string | null => {
    if (uses(/\bpytest\b/, /^(pytest\.ini|conftest\.py)$/)) return '-m pytest';
    if (names.includes('manage.py')) return 'manage.py test';
    if (tests[0] === undefined) return null;
    // unittest would skip a test that is a plain function, so such a file needs pytest.
    const isUnittest = (path: string): boolean =>
      !/^((async )?def test|(import|from) pytest)/m.test(read(path));
    const start = posix.dirname(tests[0]);
    const suitsUnittest = tests.every((path) => posix.dirname(path) === start && isUnittest(path));
    return suitsUnittest && tests.some((path) => /\bTestCase\b/.test(read(path)))
      ? `-m unittest discover -s ${quoted(start)}`
      : '-m pytest';
  };
  const namesFiles = settings
    .split(/^\[/m)
    .some((section) => /^(tool\.)?mypy\]/.test(section) && /^(files|packages) *=/m.test(section));
  const python = interpreter(files, folder, top);
  return [
    uses(/^\[tool\.ruff\b/m, /^\.?ruff\.toml$/) && '-m ruff check --no-fix .',
    uses(/^\[(tool\.)?mypy\b/m, /^\.?mypy\.ini$/) && (namesFiles ? '-m mypy' : '-m mypy .'),
    runner(),
  ].flatMap((args) => (args ? inFolder(folder, `${python} ${args}`) : []));
}
