import { expect, test } from 'vitest';
import { costRange, proposedBudget, readBudget } from '../../src/model/budget';
import { deadlineWords, readDeadline } from '../../src/model/deadline';
import { rangeWords } from '../../src/model/display/cost';

const now = new Date(2030, 1, 20, 22).getTime();
const hours = (text) => (readDeadline(text, now) - now) / 3_600_000;

test.each(
  Object.entries({
    '07:00': 9,
    '7am': 9,
    '11:30 PM': 1.5,
    '7.30': 9.5,
    '23.15': 1.25,
    noon: 14,
    'tomorrow 7am': 9,
    'until 6:00': 8,
    '90m': 1.5,
    '8h': 8,
    ' 8  Hours ': 8,
    '1h30m': 1.5,
    '1h30': 1.5,
    '1.5h': 1.5,
    '1,5 h': 1.5,
    '2 days': 48,
    '2030-02-21 06:00': 8,
    '22 Feb 7:00': 33,
  }),
)('the end time "%s" is in %d hours', (text, wanted) => expect(hours(text)).toBe(wanted));

test.each(
  Object.entries({
    7: 'is not a time',
    '25:00': 'is not a time',
    '7-9am': 'is not a time',
    '8h or so, perhaps': 'is not a time',
    '30 February 7am': 'does not exist',
    '2030-02-30 07:00': 'does not exist',
    tomorrow: 'names no time of day',
    '0h': 'leaves no time',
    '2020-01-01T00:00': 'has passed',
    '99999h': 'more than 30 days',
    '99999999999999999999h': 'Give a time',
    '-8h': 'has passed',
  }),
)('the end time "%s" is refused: %s', (text, cause) => expect(() => hours(text)).toThrow(cause));

test('an end time is shown as it was read', () => {
  expect(deadlineWords(readDeadline('7.30', now), now)).toBe('07:30, in 9 h 30 min');
});

test('a budget is read as people write money, and refused where it could mean two things', () => {
  const typed = ['3', '1,50', '1,5', '1.50', '$20', '20 $', '20 USD', '1,500.00', ' None '];
  expect(typed.map(readBudget)).toEqual([3, 1.5, 1.5, 1.5, 20, 20, 20, 1500, null]);
  expect(() => readBudget('1,500')).toThrow('1500 or 1.5 dollars');
  for (const text of ['', '0', '-3', '20€', '1,2,3', '1000000'])
    expect(() => readBudget(text)).toThrow('not a budget');
});

test('earlier jobs give a range, by the piece once there is a plan, and the proposed budget lies above it', () => {
  const earlier = [
    { cost: 4, pieces: 4, at: 1 },
    { cost: 30, pieces: 10, at: 2 },
  ];
  expect(rangeWords(costRange([], 5))).toContain('no job has been finished');
  expect(rangeWords(costRange(earlier, null))).toMatch(/\$4\.00 to \$30\.00.*2 earlier jobs/);
  expect(costRange(earlier, 6)).toMatchObject({ least: 6, most: 18 });
  expect([
    proposedBudget(null, null),
    proposedBudget(null, 12),
    proposedBudget(costRange(earlier, 6), 6),
  ]).toEqual([20, 40, 40]);
});
