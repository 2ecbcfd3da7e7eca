// Reads the project's own files, such as manifests and lock files, and finds its setup command.
import { join, posix } from 'node:path';
import type { ProjectFiles } from '../../guards/project/folders';
import { proposeSetup } from '../../guards/project/setup';
import { namesOrNone, readText } from '../../io/files';
import { onPath } from '../../io/process/on-path';
import type { JobView } from './job-view';

export const projectFilesAt = (root: string): ProjectFiles => ({
  list: (folder) => namesOrNone(join(root, folder)),
  read: (path) => readText(join(root, path)),
  lacks: (program) => onPath(program) === null,
});

/** The relative path from the workspace to the top of its repository, such as `../..`. */
export const pathToRepoTop = ({ repo }: JobView): string =>
  posix.relative(`/${repo?.prefix ?? ''}`, '/') || '.';

/** The configured setup command, else one proposed from the lock files in `root`. */
export function setupCommand(view: JobView, root = view.root): string {
  return (
    view.config.setup ??
    proposeSetup(projectFilesAt(root), pathToRepoTop(view), Boolean(process.env.VIRTUAL_ENV))
  );
}
