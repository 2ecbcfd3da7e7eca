import { join } from 'node:path';
import { namesIn, readText } from '../../io/files';
import { realTarget } from '../../io/paths';
import { isInside } from '../../io/process/platform';
import type { Workspace } from '../../io/workspace';
import { JOB_DIR } from '../../model/job';
import type { Excerpt } from '../../model/protocol';
import type { ShownDefect } from '../../model/state';

const LINES_BEFORE = 2;
const LINES_AFTER = 1;

/** The code that each defect points at. The paths come from a reviewer, so only workspace files are read. */
export function excerptsOf({ root }: Workspace, defects: ShownDefect[]): Record<string, Excerpt> {
  const excerptOf = ({ file, line, item }: ShownDefect): [string, Excerpt][] => {
    const real = file && realTarget(join(root, file));
    const lines =
      real && line && isInside(root, real)
        ? readText(real)
            ?.trimEnd()
            .split(/\r?\n/, line + LINES_AFTER)
        : undefined;
    if (!lines || !line || line > lines.length) return [];
    const first = Math.max(1, line - LINES_BEFORE);
    return [[item, { first, lines: lines.slice(first - 1).map((text) => text.slice(0, 300)) }]];
  };
  return Object.fromEntries(defects.slice(0, 100).flatMap(excerptOf));
}

/** The paths of a review's earlier answers, oldest first. */
export function earlierAnswers({ root }: Workspace, review: string): string[] {
  const folder = `${JOB_DIR}/reviews/earlier`;
  const numberOf = (name: string): number => Number(/-(\d+)\.md$/.exec(name)?.[1] ?? 1);
  return namesIn(join(root, folder))
    .filter((name) => name.replace(/(-\d+)?\.md$/, '') === review)
    .sort((a, b) => numberOf(a) - numberOf(b))
    .map((name) => `${folder}/${name}`);
}
