// How the example's scripted sessions answer when they are steered.
import { bash, edit, read, report, write } from '../tools/steps.mjs';
import { TIP, WORK } from './files.mjs';
import { scripted } from './scripted.mjs';

/** The latest remark in some text that a session was given, on one line. */
const remarkIn = (text) =>
  [...text.matchAll(/Where it differs from your prompt, it wins:\n(.*)/g)].at(-1)?.[1];

/** A step that first says what the session has just been told. */
export function hearing(step, request) {
  const remark = remarkIn(request.last);
  return remark ? scripted(`You say: "${remark}". A real model would act on that.`, step) : step;
}

export const isRedo = (request) => request.text.includes('This piece was finished once');

/** A reopened piece writes the remark into its file, as a comment. */
export function redoSteps(id, name) {
  const file = `src/${name}.mjs`;
  const note = (request) => `// Done again, since you said: ${remarkIn(request.text)}\n`;
  return [
    read(file),
    (request) => edit(file, 'export function', `${note(request)}export function`),
    report(id),
    scripted(`Piece ${id} is done again.`),
  ];
}

export const isChange = (request) => request.text.includes('The goal has changed.');

const TIP_ROW =
  '| 2 | 04 add a tip | src/tip.mjs, test/tip.test.mjs | sonnet | medium | bounded, and tested |\n';

export const CHANGE_STEPS = [
  scripted('Whatever the change, I plan the same piece: add a tip.', read('.brigade/plan.md')),
  ({ last }) =>
    last.includes('04 add a tip')
      ? bash('true')
      : {
          tools: [
            edit('.brigade/plan.md', '| 3 | review-final', `${TIP_ROW}| 3 | review-final`),
            ...Object.entries(TIP).map(([path, text]) => write(path, text)),
          ],
        },
  scripted('Piece 04 is in the plan. The other pieces are as they were.'),
];

export const TIP_STEPS = [
  scripted('I will add the tip.', read('.brigade/prompts/04-tip.md')),
  ...['src/tip.mjs', 'test/tip.test.mjs'].map((path) => write(path, WORK[path])),
  report('04'),
  scripted('Piece 04 is done.'),
];
