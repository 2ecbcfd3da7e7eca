// Sums trials up by task and arm, as data and as a table.

export const SCRIPTED_WARNING =
  'The model was on loopback and is taken to be scripted: these figures are no measure of quality, cost or time.';

export const dollars = (amount) => `$${amount.toFixed(2)}`;

/** Null if there are no values, or if one is unknown: a mean of the others would look better than it is. */
function spread(values) {
  if (values.length === 0 || values.includes(null)) return null;
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  return { mean, min: Math.min(...values), max: Math.max(...values) };
}

export function buildReport({ setup, tasks, arms, repeats, trials, uncounted }) {
  const rows = tasks.flatMap((task) =>
    arms.map((arm) => {
      const own = trials.filter((trial) => trial.task === task.name && trial.arm === arm);
      return {
        task: task.name,
        arm,
        trials: own.length,
        tests: task.tests.length,
        passed: spread(own.map(({ passed }) => passed)),
        allPassed: own.filter(({ passed, total }) => passed === total).length,
        cost: spread(own.map(({ cost }) => cost)),
        seconds: spread(own.map(({ seconds }) => seconds)),
        cutShort: own.flatMap(({ stoppedBy }) => stoppedBy ?? []),
      };
    }),
  );
  return { warning: setup.scripted ? SCRIPTED_WARNING : null, setup, repeats, rows, trials, uncounted };
}

function spreadText(values, format) {
  if (!values) return '?';
  const [mean, min, max] = [values.mean, values.min, values.max].map(format);
  return min === max ? mean : `${mean} (${min}-${max})`;
}

function rowCells(row, repeats) {
  const names = [row.task, row.arm, `${row.trials} of ${repeats}`];
  if (row.trials === 0) return names;
  return [
    ...names,
    `${spreadText(row.passed, (count) => String(Number(count.toFixed(1))))} of ${row.tests}`,
    String(row.allPassed),
    spreadText(row.cost, dollars),
    spreadText(row.seconds, (seconds) => seconds.toFixed(0)),
    row.cutShort.join(', '),
  ];
}

function uncountedText(uncounted) {
  const known = uncounted.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  const more = uncounted.some(({ cost }) => cost === null) ? ' and an unknown sum' : '';
  return `Interrupted attempts, which are not counted: ${uncounted.length}. They cost ${dollars(known)}${more}.`;
}

export function reportText({ warning, repeats, rows, uncounted }) {
  const header = [
    'Task',
    'Arm',
    'Trials',
    'Hidden tests passed',
    'All passed',
    'Cost',
    'Seconds',
    'Cut short by',
  ];
  const table = [header, ...rows.map((row) => rowCells(row, repeats))];
  const widths = header.map((_, column) => Math.max(...table.map((cells) => cells[column]?.length ?? 0)));
  return [
    ...(warning ? [warning, ''] : []),
    ...table.map((cells) =>
      cells
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    ),
    '',
    'Each figure is the mean of the trials, with their range. Costs are at list price.',
    ...(uncounted.length > 0 ? [uncountedText(uncounted)] : []),
  ].join('\n');
}
