import { defineConfig } from 'vitest/config';

/** With each one's time limit. `npm test` runs these. */
export const SUITES = { unit: 30_000, git: 120_000, claude: 180_000, editor: 300_000 };
/** Chosen by `--mode`, and no part of CI. */
const ON_REQUEST = { long: 400_000, pictures: 600_000, bench: 240_000, soak: 240_000 };

/** A session spends a third of its time waiting, so three keep two cores busy. Two workbenches do the same. */
const workersFor = (name) => ({ claude: 3, bench: 1 })[name] ?? 2;

export default defineConfig(({ mode }) => ({
  test: {
    projects: Object.entries(mode in ON_REQUEST ? { [mode]: ON_REQUEST[mode] } : SUITES).map(
      ([name, testTimeout]) => ({
        test: {
          name,
          include: [`test/${name}/**/*.test.ts`],
          testTimeout,
          hookTimeout: testTimeout,
          maxWorkers: workersFor(name),
          sequence: { groupOrder: workersFor(name) },
        },
      }),
    ),
  },
}));
