const isError = (value) => Boolean(value?.error);
const finite = (number) => (Number.isFinite(number) ? number : { error: '#NUM!' });
const VALUE = { error: '#VALUE!' };

const OPERATORS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '^': (a, b) => a ** b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

const AGGREGATES = {
  SUM: (numbers) => numbers.reduce((a, b) => a + b),
  MIN: (numbers) => numbers.reduce((a, b) => Math.min(a, b)),
  MAX: (numbers) => numbers.reduce((a, b) => Math.max(a, b)),
  COUNT: (numbers) => numbers.length,
};

function operate(operator, left, right) {
  const error = [left, right].find(isError);
  if (error) return error;
  if (operator === '&') return `${left ?? ''}${right ?? ''}`;
  const [a, b] = [left ?? 0, right ?? 0];
  if (operator === '=' || operator === '<>') return Number((a === b) === (operator === '='));
  if (typeof a === 'string' || typeof b === 'string') return VALUE;
  if (operator === '/' && b === 0) return { error: '#DIV/0!' };
  return finite(Number(OPERATORS[operator](a, b)));
}

/** `valuesOf` gives the values of the cells that a reference or a range mentions. */
export function compute(node, valuesOf) {
  const valueOf = (child) => compute(child, valuesOf);
  if ('value' in node) return node.value;
  if (node.address) return valuesOf(node)[0] ?? null;
  if (node.operator) return operate(node.operator, valueOf(node.left), valueOf(node.right));
  if (node.name === 'IF') {
    if (node.args.length !== 3 || node.args.some(({ corners }) => corners)) return VALUE;
    const test = valueOf(node.args[0]);
    if (isError(test)) return test;
    return typeof test === 'string' ? VALUE : valueOf(node.args[test ? 1 : 2]);
  }
  if (!AGGREGATES[node.name]) return { error: '#NAME?' };
  const values = node.args.flatMap((arg) => (arg.corners ? valuesOf(arg) : [valueOf(arg)]));
  const numbers = values.filter((value) => typeof value === 'number');
  return values.find(isError) ?? (numbers.length > 0 ? finite(AGGREGATES[node.name](numbers)) : 0);
}
