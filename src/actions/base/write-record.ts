import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { fingerprint } from '../../io/files';
import { appendEvents } from '../../io/store/journal';
import {
  appendRecordFile,
  readRecordFile,
  removeRecordFile,
  writeRecordFile,
} from '../../io/store/record-files';
import type { Workspace } from '../../io/workspace';
import { ANY_JOB } from '../../model/events';
import { type JobFiles, PROGRESS, type WorkerStatus } from '../../model/job';
import type { TaskId } from '../../model/task-id';
import { appendEntry, stampedEntry } from '../../plan/progress-entries';
import type { RepoJobView } from './job-view';

/** Notes that the person or Brigade wrote these files, so that no running piece is blamed for them. */
export function noteSaved({ root, repo }: Workspace, paths: string[], byUser?: boolean): void {
  const files = Object.fromEntries(paths.map((path) => [path, fingerprint(join(root, path)).digest]));
  if (repo && paths.length > 0) appendEvents(repo.state, ANY_JOB, { type: 'saved', files, byUser });
}

export function writeRecord(workspace: Workspace, files: JobFiles): void {
  for (const [path, text] of Object.entries(files)) writeRecordFile(workspace.root, path, text);
  noteSaved(workspace, Object.keys(files));
}

export function addEntry(view: RepoJobView, entry: string): void {
  const text = readRecordFile(view.root, PROGRESS) ?? '';
  appendRecordFile(view.root, PROGRESS, appendEntry(text, entry).slice(text.length));
}

/**
 * Adds Brigade's own entry to progress.md and returns its stamp. Keep command output out of `lines`: the file
 * is shared, and output may hold secrets.
 */
export function stampProgress(
  view: RepoJobView,
  task: TaskId,
  status: WorkerStatus,
  lines: string[],
): string {
  const stamp = randomBytes(6).toString('hex');
  addEntry(view, stampedEntry({ task, status, stamp, lines }));
  return stamp;
}

export function moveRecord(view: RepoJobView, from: string, to: string): void {
  writeRecord(view, { [to]: view.files[from] ?? '' });
  removeRecordFile(view.root, from);
  noteSaved(view, [from]);
}
