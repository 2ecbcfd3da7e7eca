import { posix } from 'node:path';
import { matcher } from '../model/path-patterns';

/** A lock file, its manifest, and the command that installs from it and brings it up to date. */
export interface Lock {
  lock: string;
  manifest: string;
  setup: string;
}

/** Without `--no-update`, Poetry 1 upgrades every package. Poetry 2 keeps them, and has no such option. */
const POETRY = 'poetry check --lock || poetry lock --no-update || poetry lock';

/** Go writes a module's sum only where the module is named. `all` would add sums that `go mod tidy` takes out. */
const GO_DIRECT = "go list -m -f '{{if not (or .Main .Indirect)}}{{.Path}}{{end}}' all";

const LOCKS: Lock[] = [
  { lock: 'pnpm-lock.yaml', manifest: 'package.json', setup: 'pnpm install --no-frozen-lockfile' },
  { lock: 'yarn.lock', manifest: 'package.json', setup: 'yarn install' },
  { lock: 'bun.lock', manifest: 'package.json', setup: 'bun install' },
  { lock: 'bun.lockb', manifest: 'package.json', setup: 'bun install' },
  { lock: 'package-lock.json', manifest: 'package.json', setup: 'npm install' },
  { lock: 'npm-shrinkwrap.json', manifest: 'package.json', setup: 'npm install' },
  { lock: 'deno.lock', manifest: 'deno.json', setup: 'deno install' },
  { lock: 'uv.lock', manifest: 'pyproject.toml', setup: 'uv sync' },
  { lock: 'poetry.lock', manifest: 'pyproject.toml', setup: `(${POETRY}) && poetry install` },
  { lock: 'pdm.lock', manifest: 'pyproject.toml', setup: 'pdm install' },
  { lock: 'Pipfile.lock', manifest: 'Pipfile', setup: 'pipenv install --dev' },
  { lock: 'Cargo.lock', manifest: 'Cargo.toml', setup: 'cargo fetch' },
  { lock: 'go.sum', manifest: 'go.mod', setup: `go mod download && go mod download $(${GO_DIRECT})` },
  { lock: 'Gemfile.lock', manifest: 'Gemfile', setup: 'bundle install' },
  { lock: 'composer.lock', manifest: 'composer.json', setup: 'composer install' },
  { lock: 'mix.lock', manifest: 'mix.exs', setup: 'mix deps.get' },
  { lock: 'pubspec.lock', manifest: 'pubspec.yaml', setup: 'dart pub get' },
  { lock: 'Package.resolved', manifest: 'Package.swift', setup: 'swift package resolve' },
];

export function isLockFile(path: string): boolean {
  return LOCKS.some(({ lock }) => lock === posix.basename(path));
}

export function isManifest(path: string): boolean {
  return LOCKS.some(({ manifest }) => manifest === posix.basename(path));
}

export const bringsDependencies = (path: string): boolean => isLockFile(path) || isManifest(path);

/** Each of its lines stands alone, so two sides' lines can simply be joined. No command brings them back safely. */
export const isListOfSums = (path: string): boolean => posix.basename(path) === 'go.sum';

/** A monorepo keeps one lock file above many manifests, so an owned manifest at any depth below counts. */
export function isLockOfOwned(path: string, owns: string[], changed: string[] = []): boolean {
  const manifest = LOCKS.find(({ lock }) => lock === posix.basename(path))?.manifest;
  if (!manifest) return false;
  const folder = posix.dirname(path);
  const below = (other: string): boolean => /^[./]+$/.test(folder) || other.startsWith(`${folder}/`);
  const owned = matcher(owns);
  return (
    owned(posix.join(folder, manifest)) ||
    [...owns, ...changed.filter(owned)].some(
      (other) => posix.basename(other) === manifest && !other.startsWith('!') && below(other),
    )
  );
}

/** The program that keeps a lock file. */
export const toolOf = ({ setup }: Lock): string => /\w+/.exec(setup)?.[0] ?? '';

/** For each kind of manifest whose lock file is among `names`, that of the `preferred` tool, or else the first. */
export function locksAmong(names: string[], preferred?: string): Lock[] {
  const present = LOCKS.filter(({ lock }) => names.includes(lock));
  const found = [...new Set([...present.filter((lock) => toolOf(lock) === preferred), ...present])];
  return found.filter((entry) => found.find(({ manifest }) => manifest === entry.manifest) === entry);
}
