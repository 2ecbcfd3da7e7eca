import { spellingOnDisk } from '../../io/files';
import type { Piece } from '../../model/job';
import { ownersOf } from '../../model/path-patterns';
import type { JobView } from '../base/job-view';

/**
 * A piece's files, plus the disk's spelling of any that differ from it only in case. On macOS and Windows the
 * two are one file, which git and the guards know by the disk's name.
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
