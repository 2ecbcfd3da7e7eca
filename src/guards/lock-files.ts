import { posix } from 'node:path';
import { matcher } from '../model/path-patterns';

/** A lock file, its manifest, and the command that installs from it and brings it up to date. */
export interface Lock {
  lock: string;
  manifest: string;
  setup: string;
}

/** Updates poetry.lock without upgrading. Poetry 1 needs `--no-update` for that; Poetry 2 rejects it. */
const POETRY = 'poetry check --lock || poetry lock --no-update || poetry lock';

/**
 * Lists a Go module's direct dependencies. `go mod download` writes checksums only for modules that it is
 * given, and giving it `all` would add checksums that `go mod tidy` removes.
 */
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

/**
 * Whether a path is a go.sum. Its lines are independent, so a conflict is solved by keeping both sides'
 * lines. No command can safely regenerate it.
 */
export const isListOfSums = (path: string): boolean => posix.basename(path) === 'go.sum';

/**
 * Whether `path` is the lock file of a manifest that the task owns. A monorepo keeps one lock file above many
 * manifests, so an owned manifest at any depth below it counts.
 */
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

/** The package manager that maintains a lock file, such as `pnpm`. */
export const toolOf = ({ setup }: Lock): string => /\w+/.exec(setup)?.[0] ?? '';

/** The lock files among `names`, one per kind of manifest: the `preferred` tool's, or else the first. */
export function locksAmong(names: string[], preferred?: string): Lock[] {
  const present = LOCKS.filter(({ lock }) => names.includes(lock));
  const found = [...new Set([...present.filter((lock) => toolOf(lock) === preferred), ...present])];
  return found.filter((entry) => found.find(({ manifest }) => manifest === entry.manifest) === entry);
}
