// Lets `replayEdit` work on files that git stores, for commits and the index.
import { type Edit, replayEdit, type ReplayRules, standingOf } from '../../guards/replay-edit';
import { type GitEdit, type GitFile, readBlobBytes, writeBlob } from '../../io/git/trees';
import type { Repository } from '../../io/workspace';
import type { FileVersion } from '../../model/file-version';

const MOST_BYTES_READ = 20 * 1024 ** 2;

export interface GitVersions {
  read: (file: GitFile | null | undefined) => FileVersion | null;
  write: (version: FileVersion | null) => Promise<GitFile | null>;
}

/**
 * Loads the blobs of each group of one path's versions. A very large blob stands as its id, like a binary file.
 * So do those of a group with only two, since comparing their ids tells all.
 */
export async function loadVersions(
  repo: Repository,
  groups: (GitFile | null | undefined)[][],
): Promise<GitVersions> {
  const wanted = groups
    .map((group) => [...new Set(group.map((file) => file?.blob))])
    .flatMap((ids) => (ids.length > 2 ? ids.filter((id) => id !== undefined) : []));
  const contents = await readBlobBytes(repo, wanted, MOST_BYTES_READ);
  const ids = new Map<Buffer, string>();
  return {
    read(file) {
      if (!file) return null;
      const bytes = contents.get(file.blob) ?? Buffer.from(`\0${file.blob}`);
      ids.set(bytes, file.blob);
      return { mode: parseInt(file.mode, 8), bytes };
    },
    write: async (version) =>
      version && {
        mode: version.mode.toString(8),
        blob: ids.get(version.bytes) ?? (await writeBlob(repo, version.bytes)),
      },
  };
}

export interface GitReplay extends ReplayRules {
  /** An edit is replayed only if these files hold it, and the target plainly lacks it. */
  ifHeldBy?: Map<string, GitFile>;
}

/** Replays edits on those of the target's files that do not hold them yet. Returns the files that change. */
export async function replayInGit(
  repo: Repository,
  target: Map<string, GitFile>,
  wanted: GitEdit[],
  { ifHeldBy, ...rules }: GitReplay = {},
): Promise<{ edits: GitEdit[]; conflicts: string[] }> {
  const groups = wanted.map(({ path, from, to }) => [
    from,
    to,
    target.get(path),
    (ifHeldBy ?? target).get(path),
  ]);
  const { read, write } = await loadVersions(repo, groups);
  const [edits, conflicts]: [GitEdit[], string[]] = [[], []];
  for (const { path, from, to } of wanted) {
    const [edit, file]: [Edit, FileVersion | null] = [
      { from: read(from), to: read(to) },
      read(target.get(path)),
    ];
    const standing = standingOf(edit, file);
    if (standing === 'holds') continue;
    if (ifHeldBy && (standing !== 'lacks' || standingOf(edit, read(ifHeldBy.get(path))) !== 'holds'))
      continue;
    const replayed = replayEdit(file, edit, rules);
    if (replayed.conflicts) conflicts.push(path);
    edits.push({ path, from: target.get(path) ?? null, to: await write(replayed.file) });
  }
  return { edits, conflicts };
}
