import { columnNumber } from './address.mjs';

const TOKEN = /"(?:[^"]|"")*"|\$?[a-z]+\$?[1-9]\d*|[a-z]+|\d+(?:\.\d+)?|<>|<=|>=|\S/gi;
const LEVELS = [['=', '<>', '<', '<=', '>', '>='], ['&'], ['+', '-'], ['*', '/'], ['^']];

export function placeOf(reference = '') {
  const match = /^\$?([a-z]+)\$?([1-9]\d*)$/i.exec(reference);
  return match && { column: columnNumber(match[1]), row: Number(match[2]) };
}

/** Returns the expression's tree, and its `mentions`: the nodes that are references or ranges. */
export function parseExpression(text) {
  const tokens = text.match(TOKEN) ?? [];
  const mentions = [];
  const mention = (node) => mentions[mentions.push(node) - 1];
  const take = (token) => tokens[0] === token && tokens.shift();
  const need = (found) => {
    if (!found) throw new SyntaxError(text);
    return found;
  };

  function binary(level = 0) {
    if (level === LEVELS.length) return operand();
    let left = binary(level + 1);
    while (LEVELS[level].includes(tokens[0])) {
      const operator = tokens.shift();
      left = { operator, left, right: binary(operator === '^' ? level : level + 1) };
    }
    return left;
  }

  function argument() {
    if (tokens[1] !== ':') return binary();
    const [from, , to] = tokens.splice(0, 3);
    return mention({ corners: [need(placeOf(from)), need(placeOf(to))] });
  }

  function call(name) {
    const args = [];
    need(take('('));
    while (!take(')')) {
      if (args.length > 0) need(take(','));
      args.push(argument());
    }
    return { name: name.toUpperCase(), args };
  }

  function operand() {
    const token = need(tokens.shift());
    if (token === '-') return { operator: '-', left: { value: 0 }, right: operand() };
    if (/^\d/.test(token)) return { value: Number(token) };
    if (/^"./s.test(token)) return { value: token.slice(1, -1).replaceAll('""', '"') };
    if (placeOf(token)) return mention({ address: token.replaceAll('$', '').toUpperCase() });
    if (/^[a-z]+$/i.test(token)) return call(token);
    need(token === '(');
    const inner = binary();
    need(take(')'));
    return inner;
  }

  const tree = binary();
  need(tokens.length === 0);
  return { tree, mentions };
}
