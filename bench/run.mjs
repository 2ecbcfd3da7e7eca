// `npm run bench`: replays one job as one session, the public skill's way, and with Brigade, and prints the cost.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { ROOT } from '../tools/paths.mjs';
import { ARMS } from './arms.mjs';
import { replay } from './replay.mjs';
import { figuresOf, reportText } from './report.mjs';

const USAGE = `Usage: npm run bench -- [options]
  --arm one|skill|brigade  Run only this arm. May be given more than once.
  --cache 5m|1h            Force the cache lifetime in Brigade's arm.
  --slow N                 Make checks, set-up, tool calls and waits take N times as long.
  --sessions               Print a row for each session instead of each role.
  --json                   Print all figures as JSON.`;

function readOptions() {
  const { values } = parseArgs({
    options: {
      arm: { type: 'string', multiple: true, default: Object.keys(ARMS) },
      cache: { type: 'string' },
      slow: { type: 'string', default: '1' },
      sessions: { type: 'boolean' },
      json: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  const slow = Number(values.slow);
  const unknown = values.arm.find((name) => !Object.hasOwn(ARMS, name));
  if (unknown !== undefined) throw new Error(`There is no arm "${unknown}".`);
  if (![undefined, '5m', '1h'].includes(values.cache)) throw new Error('--cache takes 5m or 1h.');
  if (!(Number.isFinite(slow) && slow > 0)) throw new Error('--slow takes a number above 0.');
  return { ...values, slow };
}

async function bench(options) {
  if (options.arm.includes('brigade')) execFileSync(process.execPath, ['esbuild.mjs'], { cwd: ROOT });
  const results = {};
  for (const [name, arm] of Object.entries(ARMS))
    if (options.arm.includes(name)) results[name] = await replay(arm, options);
  const figures = figuresOf(results, options);
  return options.json ? JSON.stringify(figures, null, 2) : reportText(figures, options.sessions);
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}
console.log(options.help ? USAGE : await bench(options));
