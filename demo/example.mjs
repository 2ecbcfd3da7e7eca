// The example job: one piece passes, one fails, one strays, and the review finds defects.
import { bash, read, report, say, write } from '../tools/steps.mjs';
import { PROJECT, WAVE_1, WAVE_2, WORK } from './files.mjs';
import { CLEAN, DEFECTS, FIXES } from './review.mjs';
import { scripted } from './scripted.mjs';
import { CHANGE_STEPS, hearing, isChange, isRedo, redoSteps, TIP_STEPS } from './steering.mjs';

/** Path → text. With `planned`, wave 1 is already in `.brigade/`. */
export const exampleFiles = ({ planned = false } = {}) => ({ ...PROJECT, ...(planned ? WAVE_1 : {}) });

const build = (name) => [`src/${name}.mjs`, `test/${name}.test.mjs`].map((path) => write(path, WORK[path]));
const check = (name) => bash(`node --test test/${name}.test.mjs`);
const writeAll = (files) => ({ tools: Object.entries(files).map(([path, text]) => write(path, text)) });

// Brigade sends a failure back twice, so a worker that will not mend it needs two more answers.
const insist = (text) => [scripted(text), scripted(text)];

/** Through the shell, where Brigade can only detect the change, not refuse it. */
const rewordSplit = (from, to) =>
  bash(
    `node -e "const f = 'src/split.mjs'; fs.writeFileSync(f, fs.readFileSync(f, 'utf8').replace('${from}', '${to}'))"`,
  );
const STRAY = ['add up to the total', 'add up to the total on the receipt'];

const NEW_JOB = [
  scripted('Whatever the goal, I plan the same job: split a restaurant bill.', read('src/menu.mjs')),
  writeAll(WAVE_1),
  scripted('Wave 1 is planned. Start pieces 01 and 02 from the board.'),
];
const NEXT_WAVE = [
  scripted('Reading what wave 1 reported.', read('.brigade/progress.md')),
  writeAll(WAVE_2),
  scripted('Wave 2 is planned. Start piece 03 from the board.'),
];

// Either planner scene can match the other's prompt, and a second "next" must not plan the job over again.
const PLANNER = NEW_JOB.map(
  (step, index) => (request) =>
    /(^|")\/brigade:brigade next("|$)/m.test(request.typed) ? NEXT_WAVE[index] : step,
);

const SCENES = [
  { when: '/brigade:brigade next', steps: PLANNER },
  { when: '/brigade:brigade', steps: PLANNER },
  {
    when: 'Do brigade piece 01',
    steps: [
      scripted('I will split the bill without losing a cent.', read('.brigade/prompts/01-split.md')),
      ...build('split'),
      check('split'),
      report('01'),
      scripted('Piece 01 is done.'),
    ],
  },
  {
    when: 'Do brigade piece 02',
    model: 'haiku',
    steps: [
      scripted('This looks too easy to need testing.', read('.brigade/prompts/02-format.md')),
      write('src/format.mjs', WORK['src/format.mjs'].replace(".padStart(2, '0')", '')),
      write('test/format.test.mjs', WORK['test/format.test.mjs']),
      report('02'),
      scripted('Piece 02 is done.'),
      ...insist('I am sure that piece 02 is done.'),
    ],
  },
  {
    when: 'Do brigade piece 02',
    model: 'sonnet',
    steps: [
      scripted('The last attempt printed $14.5 for $14.05.', read('src/format.mjs')),
      write('src/format.mjs', WORK['src/format.mjs']),
      check('format'),
      report('02'),
      scripted('Piece 02 is mended.'),
    ],
  },
  {
    when: 'Do brigade piece 03',
    model: 'sonnet',
    steps: [
      scripted('I will put the receipt together.', read('.brigade/prompts/03-receipt.md')),
      ...build('receipt'),
      scripted("While I am here, I will reword a comment in piece 01's file.", rewordSplit(...STRAY)),
      check('receipt'),
      report('03'),
      scripted('Piece 03 is done.'),
      ...insist('I would keep my change to src/split.mjs. Revert it or grant me the file.'),
    ],
  },
  {
    when: 'Do brigade piece 03',
    model: 'opus',
    steps: [
      scripted("I will put piece 01's file back as it was.", rewordSplit(...STRAY.toReversed())),
      check('receipt'),
      report('03'),
      scripted('Piece 03 is done, within its own files.'),
    ],
  },
  { when: 'Do brigade piece 04', steps: TIP_STEPS },
  {
    when: 'Do brigade review final',
    steps: [scripted('Reading the code.', read('src/split.mjs')), read('src/format.mjs'), say(DEFECTS)],
  },
  { when: 'Do brigade review final', steps: [say(CLEAN)] },
  {
    when: 'Do brigade fix final',
    steps: [
      scripted('I will mend both faults and test them.', { tools: FIXES }),
      bash('node --test'),
      report('fix-final'),
      scripted('The defects are fixed.'),
    ],
  },
];

const FILE_OF = { '01': 'split', '02': 'format', '03': 'receipt', '04': 'tip' };

/** The scene's own steps, unless its session is one that steering has started. */
function stepsFor({ when, steps }, request) {
  const id = /piece (\d+)/.exec(when)?.[1];
  if (id && isRedo(request)) return redoSteps(id, FILE_OF[id]);
  return when.startsWith('/brigade') && isChange(request) ? CHANGE_STEPS : steps;
}

/** `pace` is the milliseconds before each answer, so that a person can follow. */
export function exampleScenes({ pace = 0 } = {}) {
  const stepAt = (scene, index) => (request) => {
    const step = stepsFor(scene, request)[index] ?? scripted('I have nothing more to do.');
    return { ...hearing(typeof step === 'function' ? step(request) : step, request), delay: pace };
  };
  // A remark that comes as a session stops asks for one more answer.
  const lengthOf = ({ steps }) => Math.max(steps.length, 4) + 2;
  return SCENES.map((scene) => ({
    ...scene,
    steps: Array.from({ length: lengthOf(scene) }, (_, index) => stepAt(scene, index)),
  }));
}
