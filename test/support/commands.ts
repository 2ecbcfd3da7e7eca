import { judgeCommand } from '../../src/guards/commands/judge';

/** The rules of a worker in the user's checkout, whose package.json has these scripts. */
export function guardWith(scripts = {}) {
  const rules = (changes = {}) => ({
    approvals: [],
    isolated: false,
    owns: (path) => /^(\.\/)?(src\/mine(\/|$)|Makefile$)/.test(path),
    script: (name) => (Object.hasOwn(scripts, name) ? scripts[name] : undefined),
    ...changes,
  });
  return { rules, kindOf: (command, changes) => judgeCommand(command, rules(changes))?.kind ?? null };
}

/** One command a line; ⏎ stands for a line break inside one. */
export const commandLines = (text) =>
  text.raw
    .join('')
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n'));
