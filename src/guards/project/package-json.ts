import { posix } from 'node:path';
import { jsonIn } from '../../model/json';
import type { ProjectFiles } from './folders';

interface PackageJson {
  scripts?: Record<string, unknown>;
  packageManager?: unknown;
  workspaces?: unknown;
  dependencies?: object;
  devDependencies?: object;
}

/** The parsed package.json of a folder, or null. `trim` removes a byte order mark, which JSON forbids. */
export const packageIn = (files: ProjectFiles, folder: string): PackageJson | null =>
  jsonIn<PackageJson>(files.read(posix.join(folder, 'package.json'))?.trim() ?? '');

export function scriptIn(files: ProjectFiles, folder: string, name: string): string | undefined {
  const script = packageIn(files, folder)?.scripts?.[name];
  return typeof script === 'string' ? script : undefined;
}

const hasPnpmWorkspace = (files: ProjectFiles, folder: string): boolean =>
  files.list(folder).includes('pnpm-workspace.yaml');

export const isMonorepo = (files: ProjectFiles, folder: string): boolean =>
  packageIn(files, folder)?.workspaces !== undefined || hasPnpmWorkspace(files, folder);

/** The package manager that a folder's `packageManager` field or pnpm-workspace.yaml names. */
export function namedManager(files: ProjectFiles, folder: string): string | undefined {
  const field = packageIn(files, folder)?.packageManager;
  const named = typeof field === 'string' ? /^(npm|pnpm|yarn|bun)\b/.exec(field)?.[1] : undefined;
  return named ?? (hasPnpmWorkspace(files, folder) ? 'pnpm' : undefined);
}
