// Sorts the record's files into piece prompts, review prompts and review answers.
import { type JobFiles, JOB_DIR } from '../model/job';
import { leadingId, reviewId } from './cell-values';

export interface RecordFiles {
  /** The prompt files, by piece id. More than one for a piece is an error. */
  prompts: Map<string, string[]>;
  /** The review prompts and, below, the review answers, by review id. */
  reviewPrompts: Map<string, string>;
  answers: Map<string, string>;
}

export function sortFiles(files: JobFiles): RecordFiles {
  const found: RecordFiles = { prompts: new Map(), reviewPrompts: new Map(), answers: new Map() };
  for (const file of Object.keys(files).sort()) {
    const [root, folder, name = '', deeper] = file.split('/');
    if (root !== JOB_DIR || deeper !== undefined || !/\.md$/i.test(name)) continue;
    const stem = name.slice(0, -'.md'.length).toLowerCase();
    if (folder === 'reviews' && /^(?:final|w\d{1,4})$/.test(stem))
      found.answers.set(reviewId(stem) ?? stem, file);
    if (folder !== 'prompts') continue;
    const piece = leadingId(stem);
    const review = /^(?:review[-_](?:final|w(?:ave)?-?\d+)|final[-_]review)$/.test(piece?.rest ?? stem);
    if (review) found.reviewPrompts.set(reviewId((piece?.rest ?? stem).replace('_', '-')) ?? 'final', file);
    if (piece) found.prompts.set(piece.id, [...(found.prompts.get(piece.id) ?? []), file]);
  }
  return found;
}
