// The repository's list of jobs that have a folder of their own: one note for each.
import { join } from 'node:path';
import type { JobFolder } from '../../model/job-folder';
import { jsonIn } from '../../model/json';
import { writeText, readText, exists } from '../files';
import { linkOf, entryFor, link } from '../git/worktree-links';
import { enclosingFolderOf } from '../git/worktree-location';
import {
  jobFolderNote,
  jobFolderNotes,
  openWorkspace,
  type Repository,
  sharedState,
  usersCheckout,
  type Workspace,
} from '../workspace';
import { jsonNotesIn } from './json-notes';
import { withMutex } from './mutex';

export function noteJobFolder(repo: Repository, folder: JobFolder): void {
  writeText(jobFolderNote(repo, folder.top), JSON.stringify(folder));
}

/** The note as it is now. A long-lived `Repository` has it as it was when that was opened. */
export const jobFolderOf = (repo: Repository): JobFolder | null =>
  repo.jobFolder ? jsonIn<JobFolder>(readText(jobFolderNote(repo, repo.top)) ?? '') : null;

export function changeJobFolder(repo: Repository, change: Partial<JobFolder>): void {
  const folder = jobFolderOf(repo);
  if (folder) noteJobFolder(repo, { ...folder, ...change });
}

/** Every note that names a folder of Brigade's own, oldest first. */
export function notedJobFolders(repo: Repository): JobFolder[] {
  return jsonNotesIn<JobFolder>(jobFolderNotes(repo))
    .filter(({ top }) => enclosingFolderOf(top) !== null)
    .sort((a, b) => a.madeAt - b.madeAt);
}

/**
 * The folders of the repository's jobs. After a move of the repository, each is linked to its new place. A
 * copy of the repository has none, since they are the original's.
 */
export function openJobFolders(repo: Repository): Workspace[] {
  return notedJobFolders(repo).flatMap((folder) => {
    const { top, prefix, stage, checkout } = folder;
    if (stage === 'unlisted' || !exists(join(top, prefix))) return [];
    const entry = linkOf(repo, top) === 'unlinked' && entryFor(repo, top);
    if (entry) {
      if (!exists(join(checkout, '.git')))
        noteJobFolder(repo, { ...folder, checkout: usersCheckout(repo), formerCheckout: checkout });
      link(entry, top);
    }
    return linkOf(repo, top) === 'linked' ? openWorkspace(join(top, prefix)) : [];
  });
}

/** Runs `work` while no other process makes or removes a job's folder. */
export const withJobFoldersLock = <T>(repo: Repository, work: () => Promise<T>): Promise<T> =>
  withMutex(sharedState(repo), 'jobs', work);
