// Lets `replayEdit` work on files that git stores, for commits and the index.
import { type Edit, replayEdit, type ReplayRules, standingOf } from '../../guards/replay-edit';
import { type GitEdit, type GitFile, readBlobBytes, writeBlob } from '../../io/git/trees';
import type { Repository } from '../../io/workspace';
import { type FileVersion, LARGE_FILE_BYTES } from '../../model/file-version';

export interface GitVersions {
  read: (file: GitFile | null | undefined) => FileVersion | null;
  write: (version: FileVersion | null) => Promise<GitFile | null>;
}

/**
 * Loads the blobs of each group of one path's versions. A very large blob stands as its id, like a binary
 * file. So do those of a group with only two, since comparing their ids tells all, unless `always` is set.
 */
export async function loadVersions(
  repo: Repository,
  groups: (GitFile | null | undefined)[][],
  { always = false } = {},
): Promise<GitVersions> {
  const wanted = groups
    .map((group) => [...new Set(group.map((file) => file?.blob))])
    .flatMap((ids) => (always || ids.length > 2 ? ids.filter((id) => id !== undefined) : []));
  const contents = await readBlobBytes(repo, wanted, LARGE_FILE_BYTES);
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
  /** Limits the edits to those that pass a test, which also gets the path's version in `files`. */
  only?: {
    files: Map<string, GitFile>;
    if: (edit: Edit, target: FileVersion | null, other: FileVersion | null) => boolean;
  };
}

/** Replays edits on those of the target's files that do not hold them yet. Returns the files that change. */
export async function replayInGit(
  repo: Repository,
  target: Map<string, GitFile>,
  wanted: GitEdit[],
  { only, ...rules }: GitReplay = {},
): Promise<{ edits: GitEdit[]; conflicts: string[] }> {
  const groups = wanted.map(({ path, from, to }) => [
    from,
    to,
    target.get(path),
    (only?.files ?? target).get(path),
  ]);
  const { read, write } = await loadVersions(repo, groups);
  const [edits, conflicts]: [GitEdit[], string[]] = [[], []];
  for (const { path, from, to } of wanted) {
    const [edit, file]: [Edit, FileVersion | null] = [
      { from: read(from), to: read(to) },
      read(target.get(path)),
    ];
    if (standingOf(edit, file) === 'holds' || only?.if(edit, file, read(only.files.get(path))) === false)
      continue;
    const replayed = replayEdit(file, edit, rules);
    if (replayed.conflicts) conflicts.push(path);
    edits.push({ path, from: target.get(path) ?? null, to: await write(replayed.file) });
  }
  return { edits, conflicts };
}

/** The paths whose edits the tree plainly lacks. */
export async function lackingIn(
  repo: Repository,
  files: Map<string, GitFile>,
  edits: GitEdit[],
): Promise<Set<string>> {
  const { read } = await loadVersions(
    repo,
    edits.map(({ path, from, to }) => [from, to, files.get(path)]),
  );
  const lacks = ({ path, from, to }: GitEdit): boolean =>
    standingOf({ from: read(from), to: read(to) }, read(files.get(path))) === 'lacks';
  return new Set(edits.filter(lacks).map(({ path }) => path));
}
