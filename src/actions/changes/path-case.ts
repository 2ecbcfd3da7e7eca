import { spellingOnDisk } from '../../io/files';
import type { Piece } from '../../model/job';
import { ownersOf } from '../../model/path-patterns';
import type { JobView } from '../base/job-view';

/**
 * A piece's files, with the disk's spelling beside each that differs from it in letter case alone. On macOS and
 * Windows the two are one file, and git and the guards know it by the disk's name.
 */
export function withDiskSpelling({ root, job }: JobView, { owns, wave }: Piece): string[] {
  const neighbours = job.pieces.filter((piece) => piece.wave === wave);
  return owns.flatMap((pattern) => {
    const [, not = '', path = ''] = /^(!?)(.*)$/s.exec(pattern) ?? [];
    const spelt = spellingOnDisk(root, path);
    const wanted = spelt !== path && (not || ownersOf(neighbours, spelt).length === 0);
    return wanted ? [pattern, not + spelt] : pattern;
  });
}
