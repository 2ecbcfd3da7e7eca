import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { ROOT } from '../tools/paths.mjs';
import { ARMS } from './arms/index.mjs';
import { TASK_NAMES } from './tasks/index.mjs';

const someOf = (known) => (text) => {
  const names = [...new Set(text.split(',').map((name) => name.trim()))];
  if (names.every((name) => known.includes(name))) return names;
  throw new InvalidArgumentError(`Choose from ${known.join(', ')}.`);
};

const numberUpTo = (most, pattern, example) => (text) => {
  if (pattern.test(text) && Number(text) > 0 && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Give a number above 0 and up to ${most}, such as ${example}.`);
};

/** `npm run` moves to the checkout's root, and notes in INIT_CWD where the command was typed. */
const typedPath = (path) =>
  resolve((process.env.npm_lifecycle_event === 'eval' && process.env.INIT_CWD) || '.', path);

/** Throws a CommanderError after it has printed the help or what is wrong. */
export function readOptions(args) {
  const arms = Object.keys(ARMS);
  return new Command('npm run eval --')
    .description('Compares one session, one session with a review, and Brigade on tasks with hidden tests.')
    .option('--tasks <names>', 'the tasks, with commas', someOf(TASK_NAMES), TASK_NAMES)
    .option('--arms <names>', 'the arms, with commas', someOf(arms), arms)
    .option('--repeats <count>', 'trials of each task in each arm', numberUpTo(100, /^\d+$/, 3), 3)
    .option('--cap <dollars>', 'what one trial may spend', numberUpTo(1000, /^\d+(\.\d\d?)?$/, 2.5), 25)
    .option('--minutes <count>', 'how long one trial may take', numberUpTo(1440, /^\d+(\.\d+)?$/, 90), 120)
    .option('--model <name>', 'the model of the single and review arms; Brigade chooses its own', 'opus')
    .addOption(
      new Option('--permission-mode <mode>', 'for every session')
        .choices(['auto', 'acceptEdits', 'bypassPermissions'])
        .default('auto'),
    )
    .addOption(
      new Option('--results <folder>', 'where finished trials are kept')
        .argParser(typedPath)
        .default(join(ROOT, 'eval/results'), 'eval/results'),
    )
    .option('--claude <path>', 'the Claude Code program (default: claude on PATH)', typedPath)
    .option('--json', 'print the report as JSON')
    .option('-y, --yes', 'spend without asking')
    .exitOverride()
    .parse(args, { from: 'user' })
    .opts();
}
