// The real run that the replay is shaped on and checked against: the ledger job of rajvardhan19/brigade
// (bench/results/stage3), once as one session and once split by that skill.

const COLUMNS = ['requests', 'output', 'written', 'read', 'cost', 'seconds'];
const ROWS = {
  'one session': [5, 19_105, 28_444, 176_507, 0.645, 146],
  plan: [5, 6928, 22_431, 172_707, 0.353, 58],
  'piece 01': [5, 6821, 18_194, 161_616, 0.315, 54],
  'next 2': [4, 7246, 24_734, 134_121, 0.37, 67],
  'piece 02': [5, 6009, 21_832, 164_885, 0.164, 40],
  'piece 03': [5, 5930, 20_608, 168_425, 0.159, 36],
  'piece 04': [6, 4526, 16_791, 197_494, 0.132, 31],
  'next 3': [7, 4219, 20_586, 272_545, 0.304, 47],
  'piece 05': [6, 6159, 20_060, 202_561, 0.162, 41],
  review: [9, 7642, 35_048, 378_915, 0.509, 78],
  fix: [8, 5418, 25_469, 331_123, 0.189, 39],
};

/**
 * Each session's tokens, dollars and seconds. Its requests are worked out from its uncached input, two tokens
 * for each. They are fewer than the "turns" that Claude Code reports, which count every tool call.
 */
export const REAL_SESSIONS = Object.fromEntries(
  Object.entries(ROWS).map(([name, row]) => [
    name,
    Object.fromEntries(COLUMNS.map((column, index) => [column, row[index]])),
  ]),
);

/** The split's cost over that of one session, and the shares of the split's cost. */
export const REAL_PROPORTIONS = { splitOverOne: 4.1, writes: 0.52, output: 0.35, reads: 0.12 };
