// Rewrites a check's pipelines so that a stage such as `| tail` cannot hide a failure.
import { type CommandNode, forEachChild, type Pipeline, type SyntaxNode } from 'unbash';
import { isInWordList, programOf } from '../commands/call';
import { optionsOf } from '../commands/options';
import { parseShell } from '../commands/syntax';

const DISPLAY_PROGRAMS =
  'bat cat col colorize column cut expand faucet fmt fold head less more nl od paste pr rev tac tail tap-dot tap-spec tee tr ts uniq wc xcpretty xxd';
/** The status of a program that SIGPIPE ended. */
const CUT_OFF = 141;

/**
 * Shell code that reads on after `head` exits, so that the producer finishes and has a real exit status. A
 * producer that still writes after 4 MB or 10 seconds is cut off, and its status is ignored.
 */
const DRAIN =
  '( _read=0; _until=$((SECONDS + 10)); while _more=$(dd bs=65536 count=1 2>/dev/null | wc -c); [ $((_more)) -gt 0 ]; ' +
  `do _read=$((_read + _more)); [ $_read -lt 4000000 ] && [ $SECONDS -lt $_until ] || exit ${CUT_OFF}; done )`;

type Insertion = [position: number, text: string];

/** Makes `cmd | tail` fail when `cmd` does. `pipefail` would break `cmd | grep -q x` and `yes | head`. */
export function propagatePipeFailures(command: string): string {
  // Leave alone a command that already handles its pipelines' statuses.
  if (/pipestatus|(-\w*o|setopt)\s+pipe_?fail/i.test(command)) return command;
  try {
    const { script, source } = parseShell(command);
    if (script.errors?.length || source !== command) return command;
    const insertions = insertionsIn(script).sort(([a], [b]) => a - b);
    const rewritten = insertions.reduceRight(
      (text, [at, added]) => text.slice(0, at) + added + text.slice(at),
      command,
    );
    return parseShell(rewritten).script.errors?.length ? command : rewritten;
  } catch {
    // Nesting too deep for the parser.
    return command;
  }
}

/** Whether a stage only shows or reshapes its input, and gives no verdict on it. */
export function onlyShows(stage: CommandNode): boolean {
  const [program, args] = programAndArgs(stage);
  if (isInWordList(program, 'grep egrep fgrep rg')) {
    const options = optionsOf(args, '-e -f');
    return options.has('-v --invert-match') && !options.has('-q --quiet --silent -c --count -m -l -L');
  }
  if (isInWordList(program, 'awk gawk mawk')) return !args.some((arg) => /\bexit\b|^-f/.test(arg));
  if (isInWordList(program, 'jq yq')) return !optionsOf(args).has('-e --exit-status');
  if (program === 'sort') return !optionsOf(args, '-k -t -o').has('-c -C --check');
  if (program === 'sed') return !args.some((arg) => /(?<![a-z])q ?[1-9]/i.test(arg));
  return isInWordList(program, DISPLAY_PROGRAMS);
}

function programAndArgs(stage: CommandNode): [string, string[]] {
  if (stage.type !== 'Command' || !stage.name) return ['', []];
  return [programOf(stage.name.value), stage.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))];
}

function stopsReading(stage: CommandNode): boolean {
  const [program, args] = programAndArgs(stage);
  return program === 'head' || (program === 'sed' && args.some((arg) => /(?<![a-z-])q\b/i.test(arg)));
}

function insertionsIn(node: SyntaxNode): Insertion[] {
  if (node.type === 'Pipeline') return insertionsInPipeline(node);
  if (isInWordList(node.type, 'Command Word Redirect HereDoc HereString TestCommand Coproc')) return [];
  if (node.type === 'Statement' && node.background) return [];
  const insertions: Insertion[] = [];
  forEachChild(node, (child) => {
    if (!('clause' in node && child === node.clause)) insertions.push(...insertionsIn(child));
  });
  return insertions;
}

function insertionsInPipeline({ prefixes, commands }: Pipeline): Insertion[] {
  const at = commands.findLastIndex((stage) => !onlyShows(stage));
  const [first, producer, last] = [commands[0], commands[Math.max(at, 0)], commands.at(-1)];
  if (!first || !producer || !last || prefixes.some(({ type }) => type === 'Negation')) return [];
  if (producer === last) return insertionsIn(producer);

  const status = (stage: CommandNode): string => `\${${commands.indexOf(stage) + 1}}`;
  const stoppers = commands.slice(commands.indexOf(producer) + 1).filter(stopsReading);
  const wasCutOff = [producer, ...stoppers].map((stage) => `${status(stage)} == ${CUT_OFF}`).join(' || ');
  const lastFailed = `${status(last)} != 0 && ${status(last)} != ${CUT_OFF}`;
  // Append `| cat`, or under `set -e` a last stage that exits with CUT_OFF would end the shell.
  const shield = stoppers.includes(last) ? ' | cat' : '';
  return [
    [first.pos, ' ( '],
    ...insertionsIn(producer),
    ...stoppers.flatMap((stage): Insertion[] => [
      [stage.pos, '{ '],
      [stage.end, ` && ${DRAIN}; }`],
    ]),
    // bash and zsh each have their own name for the stages' statuses.
    [last.end, `${shield}; set -- \${PIPESTATUS[@]-\${pipestatus[@]}}; `],
    [last.end, `exit $(( ${lastFailed} ? ${status(last)} : ${wasCutOff} ? 0 : ${status(producer)} )) ) `],
  ];
}
