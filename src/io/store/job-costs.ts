// What this machine's finished jobs have cost, from all its repositories. A note holds only numbers.
import { join } from 'node:path';
import type { JobCost } from '../../model/budget';
import { digest } from '../../model/digest';
import { writeText } from '../files';
import { inDataFolder } from './data-folder';
import { jsonNotesIn } from './json-notes';

/** A later note under the same `key` replaces the earlier one. */
export function noteJobCost(key: string, cost: JobCost): void {
  writeText(join(inDataFolder('costs'), `${digest(key)}.json`), JSON.stringify(cost));
}

export const earlierJobCosts = (): JobCost[] =>
  jsonNotesIn<JobCost>(inDataFolder('costs')).filter(({ cost, pieces }) => cost > 0 && pieces > 0);
