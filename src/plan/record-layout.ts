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

const MARKDOWN_IN_FOLDER = /^([^/]*)\/([^/]*)\/([^/]*)\.md$/i;

export function sortFiles(files: JobFiles): RecordFiles {
  const sorted: RecordFiles = { prompts: new Map(), reviewPrompts: new Map(), answers: new Map() };
  for (const file of Object.keys(files).sort()) {
    const found = MARKDOWN_IN_FOLDER.exec(file);
    if (found?.[1] !== JOB_DIR) continue;
    const folder = found[2];
    const stem = (found[3] ?? '').toLowerCase();
    if (folder === 'reviews' && /^(?:final|w\d{1,4})$/.test(stem))
      sorted.answers.set(reviewId(stem) ?? stem, file);
    if (folder !== 'prompts') continue;
    const piece = leadingId(stem);
    const review = /^(?:review[-_](?:final|w(?:ave)?-?\d+)|final[-_]review)$/.test(piece?.rest ?? stem);
    if (review) sorted.reviewPrompts.set(reviewId((piece?.rest ?? stem).replace('_', '-')) ?? 'final', file);
    if (piece && !sorted.prompts.get(piece.id)?.push(file)) sorted.prompts.set(piece.id, [file]);
  }
  return sorted;
}
