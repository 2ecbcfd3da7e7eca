import { gives, testsOf, throws } from '../hidden-test.mjs';

const MAX = Number.MAX_SAFE_INTEGER;
const [RANGE, SYNTAX] = [throws('RangeError'), throws('SyntaxError')];

const line = (price, quantity, taxRate) => ({ price, quantity, taxRate });
const totals = (net, taxes, total) =>
  gives({ net, taxes: taxes.map(([rate, base, tax]) => ({ rate, base, tax })), total });

export const INVOICE_TESTS = [
  ...testsOf('src/money.mjs', 'parseMoney', [
    ['commas and a short fraction', ['1,234.5', 'USD'], gives(123450)],
    ['a fraction that a float cannot hold', ['1.15', 'USD'], gives(115)],
    ['no decimals', ['1200', 'JPY'], gives(1200)],
    ['three decimals', ['0.05', 'KWD'], gives(50)],
    ['a minus, and space around', [' -0.07\n', 'EUR'], gives(-7)],
    ['parentheses', ['(12.30)', 'USD'], gives(-1230)],
    ['the largest amount', ['90,071,992,547,409.91', 'USD'], gives(MAX)],
    ['one more than the largest', ['90071992547409.92', 'USD'], RANGE],
    ['a zero too many', ['1.500', 'USD'], RANGE],
    ['an unknown currency', ['1', 'XXX'], RANGE],
    ['both signs', ['(-1)', 'USD'], SYNTAX],
    ['one parenthesis', ['(1', 'USD'], SYNTAX],
    ['a short group', ['1,23.00', 'USD'], SYNTAX],
    ['a long first group', ['1234,567', 'USD'], SYNTAX],
    ['no digit before the point', ['.5', 'USD'], SYNTAX],
    ['no digit after the point', ['5.', 'USD'], SYNTAX],
    ['an exponent', ['1e3', 'USD'], SYNTAX],
    ['nothing', ['', 'USD'], SYNTAX],
  ]),
  ...testsOf('src/money.mjs', 'formatMoney', [
    ['commas', [123456789, 'USD'], gives('1,234,567.89')],
    ['less than one, negative', [-5, 'USD'], gives('-0.05')],
    ['no comma after the minus', [-100000, 'JPY'], gives('-100,000')],
    ['zero', [0, 'KWD'], gives('0.000')],
    ['the largest amount', [MAX, 'KWD'], gives('9,007,199,254,740.991')],
    ['a fraction of a unit', [1.5, 'USD'], RANGE],
  ]),
  ...testsOf('src/allocate.mjs', 'allocate', [
    ['no remainder', [100, [1, 3]], gives([25, 75])],
    ['equal losses', [101, [1, 1, 1]], gives([34, 34, 33])],
    ['the greatest loss is last', [10, [4, 2, 1]], gives([6, 3, 1])],
    ['the greatest loss is not the greatest weight', [5, [6, 1, 1]], gives([4, 1, 0])],
    ['a weight of zero', [1, [0, 1, 1]], gives([0, 1, 0])],
    ['a negative amount', [-100, [1, 1, 1]], gives([-34, -33, -33])],
    ['products beyond 2^53', [MAX, [MAX - 1, 1]], gives([MAX - 1, 1])],
    ['thirds of the largest amount', [MAX, [1, 2]], gives([3002399751580330, 6004799503160661])],
    ['no weights', [1, []], RANGE],
    ['only zeros', [0, [0, 0]], RANGE],
    ['a negative weight', [1, [2, -1]], RANGE],
    ['a fraction of a weight', [1, [0.5, 0.5]], RANGE],
  ]),
  ...testsOf('src/invoice.mjs', 'totalInvoice', [
    ['one line', [{ lines: [line(1000, 3, 1900)] }], totals(3000, [[1900, 3000, 570]], 3570)],
    ['no lines', [{ lines: [] }], totals(0, [], 0)],
    ['lines worth nothing', [{ lines: [line(500, 0, 700)] }], totals(0, [[700, 0, 0]], 0)],
    ['a half goes down to even', [{ lines: [line(25, 1, 1000)] }], totals(25, [[1000, 25, 2]], 27)],
    ['a half goes up to even', [{ lines: [line(35, 1, 1000)] }], totals(35, [[1000, 35, 4]], 39)],
    [
      'tax is rounded once for a rate',
      [{ lines: [line(4, 1, 1000), line(4, 1, 1000)] }],
      totals(8, [[1000, 8, 1]], 9),
    ],
    [
      'an uneven discount, and rates in numeric order',
      [{ lines: [line(1000, 1, 1900), line(500, 2, 700), line(1000, 1, 1900)], discount: 101 }],
      totals(
        2899,
        [
          [700, 966, 68],
          [1900, 1933, 367],
        ],
        3334,
      ),
    ],
    ['a discount of everything', [{ lines: [line(50, 2, 0)], discount: 100 }], totals(0, [[0, 0, 0]], 0)],
    [
      'tax on a very large base',
      [{ lines: [line(8_000_000_000_005_001, 1, 1)] }],
      totals(8_000_000_000_005_001, [[1, 8_000_000_000_005_001, 800_000_000_001]], 8_000_800_000_005_002),
    ],
    ['a total that is too large', [{ lines: [line(MAX, 1, 1000)] }], RANGE],
    ['too much discount', [{ lines: [line(50, 2, 0)], discount: 101 }], RANGE],
    ['a negative discount', [{ lines: [line(50, 2, 0)], discount: -1 }], RANGE],
    ['a fraction of a quantity', [{ lines: [line(50, 1.5, 0)] }], RANGE],
    ['a negative rate', [{ lines: [line(50, 1, -1)] }], RANGE],
  ]),
];
