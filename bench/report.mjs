// Works out the ratios from the arms' results, and puts everything into words.
import { ARMS } from './arms.mjs';
import { REAL_PROPORTIONS, REAL_SESSIONS } from './real-run.mjs';
import { sum } from './replay.mjs';

const NOTICE =
  'Billing is simulated and tokens are estimated from characters. The model is scripted, and times are simulated.';
const TARGETS = { cost: 0.7, firstRequest: 0.45 };
const KINDS = { writes: 'cache writes', output: 'output', reads: 'cache reads', input: 'input' };

const dollars = (amount) => `$${amount.toFixed(3)}`;
const percent = (share) => `${Math.round(share * 100)}%`;
const whole = (number) => Math.round(number).toLocaleString('en-US');
const against = (value, target) => (value <= target ? 'met' : 'missed');

/** All that is printed, as data. A figure is left out if an arm that it needs has not run. */
export function figuresOf(arms, { cache = null, slow }) {
  const { one, skill, brigade } = arms;
  const share = (kind) => skill.cost[kind] / skill.cost.total;
  return {
    notice: NOTICE,
    options: { cache, slow },
    targets: TARGETS,
    arms,
    brigadeOverSkill: brigade &&
      skill && {
        cost: brigade.cost.total / skill.cost.total,
        coldCost: brigade.coldCost / skill.coldCost,
        seconds: brigade.seconds / skill.seconds,
      },
    proportions: skill &&
      one && {
        real: REAL_PROPORTIONS,
        replay: {
          splitOverOne: skill.cost.total / one.cost.total,
          ...Object.fromEntries(['writes', 'output', 'reads'].map((kind) => [kind, share(kind)])),
        },
      },
  };
}

function table(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell, column) => cell[column === 0 ? 'padEnd' : 'padStart'](widths[column]);
  return rows.map((row) => `  ${row.map(pad).join('  ')}`);
}

/** A row for each distinct `role`, `model` or `name` among the sessions. */
const rowsBy = (key, sessions) =>
  [...new Set(sessions.map((session) => session[key]))].map((label) => {
    const total = (pick) =>
      sum(
        sessions.filter((session) => session[key] === label),
        pick,
      );
    return [
      label,
      whole(total(({ requests }) => requests)),
      whole(total(({ seconds }) => seconds)),
      ...['total', ...Object.keys(KINDS)].map((kind) => dollars(total(({ cost }) => cost[kind]))),
    ];
  });

function armLines([name, { cost, coldCost, seconds, realSeconds, checks, setups, sessions }], bySession) {
  const tokens = (kind) => sum(sessions, (session) => session.tokens[kind]);
  const shares = Object.entries(KINDS).map(([kind, label]) => `${label} ${percent(cost[kind] / cost.total)}`);
  return [
    `${ARMS[name].title}: ${dollars(cost.total)} (${dollars(coldCost)} from an empty cache), ${whole(seconds)} s`,
    ...table([
      ['', 'requests', 'seconds', 'cost', ...Object.values(KINDS)],
      ...rowsBy(bySession ? 'name' : 'role', sessions),
      ...rowsBy('model', sessions).map(([model, ...cells]) => [`all on ${model}`, ...cells]),
    ]),
    `  Shares: ${shares.join(', ')}. Written for five minutes: ${percent(tokens('writtenFor5m') / tokens('written'))} of the cached tokens.`,
    `  Checks: ${checks.runs} (${whole(checks.seconds)} s). Set-ups: ${setups.runs} (${whole(setups.seconds)} s). The replay itself took ${whole(realSeconds)} s.`,
    '',
  ];
}

function realRunLines({ real, replay }, sessions, bySession) {
  const pair = (ours, theirs, format = whole) => `${format(ours)} / ${format(theirs)}`;
  const rows = sessions
    .filter(({ name }) => name in REAL_SESSIONS)
    .map(({ name, requests, tokens, cost }) => [
      name,
      pair(requests, REAL_SESSIONS[name].requests),
      ...['output', 'written', 'read'].map((kind) => pair(tokens[kind], REAL_SESSIONS[name][kind])),
      pair(cost.total, REAL_SESSIONS[name].cost, dollars),
    ]);
  return [
    "The public skill's way, replay / real run:",
    ...table([
      ['split ÷ one session', pair(replay.splitOverOne, real.splitOverOne, (ratio) => ratio.toFixed(1))],
      ...['writes', 'output', 'reads'].map((kind) => [KINDS[kind], pair(replay[kind], real[kind], percent)]),
    ]),
    ...(bySession ? table([['', 'requests', 'output', 'written', 'read', 'cost'], ...rows]) : []),
    '',
  ];
}

const ratioLine = ({ cost, coldCost, seconds }) =>
  `Brigade ÷ public skill: ${cost.toFixed(2)} of the cost (target ${TARGETS.cost}: ${against(cost, TARGETS.cost)}), ${coldCost.toFixed(2)} from an empty cache, ${seconds.toFixed(2)} of the time.`;

function firstRequestLines({ plain, worker, jobText, withJobText, withoutJobText }) {
  const row = (label, size, share) => [
    label,
    whole(size),
    percent(share),
    against(share, TARGETS.firstRequest),
  ];
  return [
    `A headless worker's first request, against the ${whole(plain)} characters of plain claude -p's (target ${percent(TARGETS.firstRequest)}):`,
    ...table([
      row("with the job's own text", worker, withJobText),
      row('without it', worker - jobText, withoutJobText),
    ]),
  ];
}

export function reportText({ options, arms, brigadeOverSkill, proportions }, bySession) {
  const { one, skill, brigade } = arms;
  return [
    NOTICE,
    `Brigade's cache lifetime: ${options.cache ?? 'its own choice'}. Checks, set-up, tool calls and waits: × ${options.slow}.`,
    '',
    ...Object.entries(arms).flatMap((arm) => armLines(arm, bySession)),
    ...(proportions ? realRunLines(proportions, [...one.sessions, ...skill.sessions], bySession) : []),
    ...(brigadeOverSkill ? [ratioLine(brigadeOverSkill)] : []),
    ...(brigade ? firstRequestLines(brigade.firstRequest) : []),
  ].join('\n');
}
