import { among } from './call';

export interface Options {
  /** Whether any option in the list was given. `-fd` counts as `-f` and `-d`. */
  has(list: string): boolean;
  value(list: string): string | undefined;
  operands: string[];
  /** How many operands came before `--`, or -1 without one. */
  dashes: number;
}

/** `valued` lists the options that take a value. */
export const optionsOf = (args: string[], valued = ''): Options => read(args, valued, false);

/** Options end at the first operand: what follows is a subcommand's or another program's. */
export const leadingOptions = (args: string[], valued = ''): Options => read(args, valued, true);

function read(args: string[], valued: string, leading: boolean): Options {
  const given = new Map<string, string>();
  const operands: string[] = [];
  let [at, dashes] = [0, -1];
  for (; at < args.length && dashes < 0; at++) {
    const arg = args[at] ?? '';
    if (arg === '--') dashes = operands.length;
    else if (!isOption(arg)) {
      if (leading) break;
      operands.push(arg);
    } else if (among(arg, valued)) given.set(arg, args[++at] ?? '');
    else if (arg.startsWith('--')) {
      const [name = ''] = arg.split('=', 1);
      given.set(name, arg.slice(name.length + 1));
    } else {
      for (let letter = 1; letter < arg.length; letter++) {
        const name = `-${arg[letter]}`;
        const takesValue = among(name, valued);
        given.set(name, takesValue ? arg.slice(letter + 1) || (args[++at] ?? '') : '');
        if (takesValue) break;
      }
    }
  }
  const value = (list: string): string | undefined =>
    given.get(list.split(' ').find((name) => given.has(name)) ?? '');
  return {
    has: (list) => value(list) !== undefined,
    value,
    operands: operands.concat(args.slice(at)),
    dashes,
  };
}

export const isOption = (arg: string): boolean => arg.length > 1 && arg.startsWith('-');

/** `-h` names a host in many tools, so it asks for help only where nothing follows. */
export const asksForHelp = (args: string[]): boolean =>
  args.includes('--help') || args.includes('-help') || among(args.at(-1), '-h /?');

export const isDryRun = (args: string[]): boolean =>
  args.some((arg) => /^--?(dry-?run|dry|no-?op|what-?if)(=(?!none|false).*)?$/i.test(arg));

const SWITCHES = '-q --quiet --silent --verbose --debug -y --yes --offline --locked --json --recursive';

/**
 * Whether the arguments fit one of the comma-separated phrases. In a phrase `a|b` is a choice, `*` is a
 * wildcard at either end of a word, `--x` and `?x` must be there, anywhere, and `!x` must not.
 */
export function saysAny(args: string[], phrases: string | undefined): boolean {
  return phrases !== undefined && phrases.split(', ').some((phrase) => says(args, phrase.split(' ')));
}

function says(args: string[], phrase: string[]): boolean {
  const verbs = phrase.filter((part) => !/^[-?!]/.test(part)).map((part) => part.split('|'));
  let [matched, mayBeValue] = [0, false];
  for (const arg of args) {
    const choices = verbs[matched];
    if (!choices) break;
    // Nobody knows every tool's options, so a word after one may be its value and is allowed not to fit.
    if (isOption(arg)) mayBeValue = !arg.includes('=') && !among(arg, SWITCHES);
    else if (fits(arg, choices) && !(mayBeValue && choices[0] === '*'))
      [matched, mayBeValue] = [matched + 1, false];
    else if (mayBeValue || arg.startsWith('+')) mayBeValue = false;
    else return false;
  }
  const holds = (part: string): boolean => {
    const choices = part.replace(/^[?!]/, '').split('|');
    return args.some(
      (arg) => fits(arg, choices) || (isOption(arg) && fits(arg.split('=', 1)[0] ?? '', choices)),
    );
  };
  return (
    matched === verbs.length &&
    phrase.every((part) => !/^[-?!]/.test(part) || holds(part) !== part.startsWith('!'))
  );
}

function fits(word: string, choices: string[]): boolean {
  return choices.some((choice) => {
    if (choice.endsWith('*')) return word.startsWith(choice.slice(0, -1));
    return choice.startsWith('*') ? word.endsWith(choice.slice(1)) : word === choice;
  });
}

/** gcloud and az put the verb after any number of group names. Empty where one of them only reads. */
export function cloudWords(args: string[]): string[] {
  const words = args.filter((arg, at) => !isOption(arg) && !takesValue(args[at - 1]));
  return words.some((word) => among(word, 'list describe show read ls tail help validate what-if'))
    ? []
    : words;
}

const takesValue = (arg = ''): boolean => isOption(arg) && !arg.includes('=') && !among(arg, SWITCHES);

/** An emulator on this machine is nobody's cloud. */
export const isEmulated = (args: string[]): boolean =>
  /^https?:\/\/(localhost|127\.0\.0\.1)(:|\/|$)/.test(
    optionsOf(args, '--endpoint-url').value('--endpoint-url') ?? '',
  );
