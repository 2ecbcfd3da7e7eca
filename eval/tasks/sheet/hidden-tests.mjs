import { gives, testsOf } from '../hidden-test.mjs';

const [DIV, VALUE, NUM, NAME, SYNTAX, CYCLE] = [
  '#DIV/0!',
  '#VALUE!',
  '#NUM!',
  '#NAME?',
  '#SYNTAX!',
  '#CYCLE!',
].map((error) => ({ error }));

/** `cells` maps an address to `[what is typed, its value]`. */
function sheet(name, cells) {
  const side = (index) =>
    Object.fromEntries(Object.entries(cells).map(([address, pair]) => [address, pair[index]]));
  return [name, [side(0)], gives(side(1))];
}

const DATA = { B1: ['2', 2], C1: ['-3', -3], B2: ['pear', 'pear'], C2: ['', null], B3: ['10', 10] };
const formula = (typed, value) => sheet(typed, { A1: [typed, value], ...DATA });

/** Each cell needs the one below it. */
const chain = (length) =>
  Object.fromEntries(Array.from({ length }, (_, at) => [`A${at + 1}`, [`=A${at + 2}+1`, length - at]]));

export const SHEET_TESTS = [
  ...testsOf('src/evaluate.mjs', 'evaluateSheet', [
    sheet('no cells', {}),
    sheet('constants', { A1: [' -1.5 ', -1.5], A2: ['1e3', '1e3'], A3: [' ', ' '], A4: [' =1', ' =1'] }),
    formula('= 1 + 2 * (3 - $b$1)', 3),
    formula('=10-3-2', 5),
    formula('=2^3^2', 512),
    formula('=-2^2', 4),
    formula('=2^-1', 0.5),
    formula('=--B1', 2),
    formula('=1+2&3', '33'),
    formula('=3>2>1', 0),
    formula('="say ""hi"""&C2&B1', 'say "hi"2'),
    formula('=B2="Pear"', 0),
    formula('="2"<>B1', 1),
    formula('=C2=0', 1),
    formula('=Z99', 0),
    formula('=B2+1', VALUE),
    formula('="a"<"b"', VALUE),
    formula('=1/C2', DIV),
    formula('=0/0', DIV),
    formula('=B2+1/0', DIV),
    formula('=C1^0.5', NUM),
    formula('=10^400', NUM),
    formula('=sum(B1:C3, 1, "x")', 10),
    formula('=SUM(B3:C1)', 9),
    formula('=COUNT(B1:C3, C2)', 3),
    formula('=MAX(C1:C9)', -3),
    formula('=MIN(B2:C2)', 0),
    formula('=SUM()', 0),
    formula('=SUM(B1:ZZZ9999999)', 9),
    formula('=IF(B1, "yes", 1/0)', 'yes'),
    formula('=IF(C2, 1, 2)', 2),
    formula('=IF(B2, 1, 2)', VALUE),
    formula('=IF(1, 2)', VALUE),
    formula('=constructor(1)', NAME),
    ...['=', '=1+', '=(1', '=1 2', '="open', '=B1:B3', '=SUM(1,)', '=SUM(B1:B3+1)', '=B0', '=A1+'].map(
      (typed) => formula(typed, SYNTAX),
    ),
    sheet('errors in a range, row by row', {
      A2: ['=1/0', DIV],
      B1: ['=NO()', NAME],
      C1: ['=COUNT(A1:B2)', NAME],
    }),
    sheet('text that looks like an error', { A1: ['#NUM!', '#NUM!'], A2: ['=A1&"?"', '#NUM!?'] }),
    sheet('a diamond is no cycle', { A1: ['=B1+C1', 2], B1: ['=D1', 1], C1: ['=D1', 1], D1: ['1', 1] }),
    sheet('a cycle, and a cell behind it', {
      A1: ['=1/0+B1', CYCLE],
      B1: ['=C1', CYCLE],
      C1: ['=B1', CYCLE],
    }),
    formula('=SUM(A1:B1)', CYCLE),
    formula('=IF(1, 2, A1)', CYCLE),
    sheet('a long chain', chain(10_000)),
  ]),
  ...testsOf('src/copy.mjs', 'copyCell', [
    ['right and down', ['=A1+b2', 1, 2], gives('=B3+C4')],
    ['fixed parts', ['=$A1+A$1+$a$1', 2, 2], gives('=$A3+C$1+$A$1')],
    ['past Z', ['=Z9+AZ1', 1, 1], gives('=AA10+BA2')],
    ['text in a formula', ['="A1 ""B2"" C3"&A1', 0, 1], gives('="A1 ""B2"" C3"&A2')],
    ['space and names', ['= sum( A1 : B2 ) * 1.50', 1, 0], gives('= sum( B1 : C2 ) * 1.50')],
    ['off the sheet', ['=A2+B1+B2', -1, -1], gives('=#REF!+#REF!+A1')],
    ['one corner off the sheet', ['=SUM(B5:A1)', 0, -1], gives('=SUM(#REF!)')],
    ['no formula', ['see A1', 1, 1], gives('see A1')],
  ]),
];
