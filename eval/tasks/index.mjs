// A task is `{ name, goal, starter, reference, tests }`. `starter` and `reference` map paths to texts, and the
// reference is laid over the starter. Sessions get only the goal and the starter.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../tools/paths.mjs';
import { readFiles } from '../files.mjs';
import { INVOICE_TESTS } from './invoice/hidden-tests.mjs';
import { SHEET_TESTS } from './sheet/hidden-tests.mjs';
import { generateTariffs } from './tariffs/generate.mjs';

const pathIn = (name, path) => join(ROOT, 'eval/tasks', name, path);

const storedProject = (name, tests) => ({
  starter: readFiles(pathIn(name, 'starter')),
  reference: readFiles(pathIn(name, 'reference')),
  tests,
});

const PROJECTS = {
  invoice: () => storedProject('invoice', INVOICE_TESTS),
  sheet: () => storedProject('sheet', SHEET_TESTS),
  tariffs: generateTariffs,
};

export const TASK_NAMES = Object.keys(PROJECTS);

export const loadTask = (name) => ({
  name,
  goal: readFileSync(pathIn(name, 'goal.md'), 'utf8').trim(),
  ...PROJECTS[name](),
});

/** The size of the goal and the starter, estimated at four characters a token. */
export const estimateTokens = ({ goal, starter }) =>
  Math.round([goal, ...Object.values(starter)].join('').length / 4);
