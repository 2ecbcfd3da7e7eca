// Simulated time, so that cache entries age as in a real job while the replay waits for nothing.
//
// Each piece has a lane, in which its requests, checks and set-up follow one another. All other work is in the
// main lane, which waits for every piece, and for which every piece waits.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** These two give the seconds of the real run's sessions to within about a tenth. */
const FIRST_TOKEN_SECONDS = 2;
const TOKENS_PER_SECOND = { opus: 140, sonnet: 200, haiku: 200 };

/** What `--slow` stretches. A check and a set-up are those of a modest project: the real run's took no time. */
const SECONDS = { check: 5, setup: 8, toolCall: 0.1, sessionStart: 1 };

export const MAIN_LANE = 0;
const COMMAND_LOG = 'commands.log';

/** Code with which a script of the project notes that it ran, and for which of Brigade's slots. */
export const loggingCode = (kind) => `import fs from 'node:fs';
fs.appendFileSync(process.env.HOME + '/${COMMAND_LOG}', '${kind} ' + (process.env.BRIGADE_SLOT ?? 0) + '\\n');
`;

/** Lanes 1 to `pieces` are the pieces', numbered as BRIGADE_SLOT is. Times are in milliseconds. */
export function createClock({ home, pieces, slow }) {
  const lanes = Array(pieces + 1).fill(0);
  const commands = [];

  const timeIn = (lane) =>
    lane === MAIN_LANE ? Math.max(...lanes) : Math.max(lanes[lane], lanes[MAIN_LANE]);
  const spend = (lane, kind, count = 1) => (lanes[lane] = timeIn(lane) + SECONDS[kind] * count * slow * 1000);

  /** Spends the time of the checks and set-ups that have run since the last call. */
  function catchUp() {
    const log = join(home, COMMAND_LOG);
    const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : [];
    for (const line of lines.slice(commands.length)) {
      const [kind, slot] = line.split(' ');
      commands.push(kind);
      spend(Number(slot) <= pieces ? Number(slot) : MAIN_LANE, kind);
    }
  }

  return {
    now() {
      catchUp();
      return timeIn(MAIN_LANE);
    },
    startSession(lane, notBefore = 0) {
      catchUp();
      lanes[lane] = Math.max(spend(lane, 'sessionStart'), notBefore);
    },
    /** Spends the time of one request and its tool calls. Says when it arrives, and its answer begins and ends. */
    request(lane, { family, tokens, calls }) {
      catchUp();
      const at = timeIn(lane);
      const begins = at + FIRST_TOKEN_SECONDS * 1000;
      const ends = begins + (tokens / TOKENS_PER_SECOND[family]) * 1000;
      lanes[lane] = ends;
      spend(lane, 'toolCall', calls);
      return { at, begins, ends };
    },
    /** How often a `check` or a `setup` has run, and the seconds of all those runs. */
    spentOn(kind) {
      const runs = commands.filter((each) => each === kind).length;
      return { runs, seconds: runs * SECONDS[kind] * slow };
    },
  };
}
