// What the model does in each session of the job. Nothing here knows which arm it is in.
//
// A session is `{ name, role, lane, outputTokens, turns, answer }`. A turn `needs` files, which are read unless
// the request holds them already, and makes `calls`. A turn with nothing left to do takes no request.
// `inRealRun` gives the calls that the real run made in that turn, where they may differ.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bash, edit, write } from '../tools/steps.mjs';
import { MAIN_LANE } from './clock.mjs';
import * as job from './job.mjs';
import { REAL_SESSIONS } from './real-run.mjs';
import { moduleText, prose } from './text.mjs';

const { ALL_CHECKS, BASE, CONTEXT, LATER, PIECES, PLAN, PROGRESS, SPEC } = job;

/** The real run had no plan review, so this is a guess. */
const PLAN_REVIEW_OUTPUT_TOKENS = 2000;

/** A session needs the spec's text, and finds it in the plan. */
const SPEC_IN_PLAN = { path: PLAN, text: job.SPEC_TEXT };

const LOOK_AROUND = bash('git log --oneline && ls');
const writeAll = (files) => Object.entries(files).map(([path, text]) => write(path, text));
const append = (path, text) => `cat >> ${path} <<'END'\n${text}END`;

/** A command that the model makes up to try something, and that prints about as much as it is long. */
const experiment = (seed, size) => bash(`cat <<'END'\n${prose(seed, size)}END`);

const report = (subject) =>
  bash(
    Object.entries(job.notesOf(subject))
      .map(([path, text]) => append(path, text))
      .join('\n'),
  );

const session = (name, role, turns, answer, more) => ({
  name,
  role,
  lane: MAIN_LANE,
  outputTokens: REAL_SESSIONS[name]?.output,
  turns,
  answer,
  ...more,
});

const oneSession = () =>
  session(
    'one session',
    'one session',
    [
      { needs: [SPEC], calls: [LOOK_AROUND] },
      { calls: PIECES.map(({ source, files }) => write(source, files[source])) },
      { calls: [...PIECES.map(({ test, files }) => write(test, files[test])), bash(ALL_CHECKS)] },
      { calls: [experiment('one session', 400)] },
    ],
    prose('built', 2600),
  );

const promptsOf = (wave) => job.piecesOf(wave).map((each) => write(each.prompt, job.promptText(each)));

/** The planner's skill may ask for two things more: to read its file of formats, and to lint the plan. */
function askedBySkill({ text }) {
  const folder = /Base directory for this skill: (.+)/.exec(text)?.[1];
  return {
    formats: text.includes(job.SKILL_FORMATS) ? [join(folder, job.SKILL_FORMATS)] : [],
    lint: text.includes('brigade lint') ? [bash('if command -v brigade; then brigade lint; fi')] : [],
  };
}

function plan(request) {
  const { formats, lint } = askedBySkill(request);
  const writePlan = (withSpec) => write(PLAN, job.planText(withSpec));
  const record = writeAll({ [CONTEXT]: job.CONTEXT_TEXT, [PROGRESS]: '# Progress\n' });
  return session(
    'plan',
    'planner',
    [
      { needs: [SPEC], calls: [LOOK_AROUND] },
      { needs: formats, calls: [bash('node --version')] },
      {
        calls: [writePlan(!request.text.includes('Brigade copies the goal')), ...record],
        inRealRun: [writePlan(true), ...record],
      },
      { calls: promptsOf(1) },
      { calls: lint, inRealRun: [] },
    ],
    prose('planned', 1900),
  );
}

function next(request, wave) {
  const { formats, lint } = askedBySkill(request);
  const built = job.piecesOf(wave - 1).map(({ source }) => source);
  const stubs = job.piecesOf(wave).map(({ source }) => source);
  const lastWaveOnly = (turn) => (wave === job.WAVES.at(-1) ? [turn] : []);
  return session(
    `next ${wave}`,
    'planner',
    [
      { needs: [PLAN, CONTEXT, PROGRESS, ...formats] },
      { needs: [...built, ...stubs], calls: [bash(ALL_CHECKS)] },
      ...lastWaveOnly({ calls: [experiment('next', 200)] }),
      ...lastWaveOnly({ calls: [LOOK_AROUND] }),
      { calls: promptsOf(wave) },
      ...lastWaveOnly({ calls: [write(job.REVIEW_PROMPT, job.REVIEW_PROMPT_TEXT)] }),
      { calls: lint, inRealRun: [] },
    ],
    prose(`planned ${wave}`, 1700),
  );
}

const planReview = () =>
  session(
    'plan review',
    'plan review',
    [{ needs: [PLAN, CONTEXT, BASE.prompt] }, { needs: ['check.mjs'] }],
    `${prose('plan review', 600)}\nVERDICT: CLEAN`,
    { outputTokens: PLAN_REVIEW_OUTPUT_TOKENS },
  );

function worker(piece) {
  const name = `piece ${piece.id}`;
  const code = piece === BASE ? [] : [piece.source, BASE.source];
  const files = { ...piece.files, ...(piece === BASE && job.STUBS) };
  const triesMore = REAL_SESSIONS[name].requests > 5;
  return session(
    name,
    'worker',
    [
      { needs: [piece.prompt] },
      { needs: [CONTEXT, PROGRESS, SPEC_IN_PLAN, ...code] },
      { calls: [...writeAll(files), bash(piece.check)] },
      { calls: triesMore ? [experiment(name, 300)] : [] },
      { calls: [report(`Piece ${piece.id}`)] },
    ],
    prose(`done ${name}`, 1000),
    { lane: PIECES.indexOf(piece) + 1, wave: piece.wave },
  );
}

const review = () =>
  session(
    'review',
    'reviewer',
    [
      { needs: [job.REVIEW_PROMPT] },
      { needs: [PLAN, CONTEXT, PROGRESS] },
      { needs: PIECES.map(({ source }) => source) },
      { needs: PIECES.map(({ test }) => test), calls: [bash(ALL_CHECKS)] },
      ...[1, 2, 3, 4].map((number) => ({ calls: [experiment(`review ${number}`, 700)] })),
    ],
    job.REVIEW_ANSWER,
  );

function fix({ typed }) {
  const prompt = /follow (\S+\.md)/.exec(typed)?.[1];
  const mend = ({ name, source, files }) => {
    const [first] = files[source].split('\n');
    return edit(source, first, `${moduleText(`${name}Mended`, 500)}${first}`);
  };
  const moreTests = LATER.map(({ name, test }) =>
    append(test, [0, 1, 2, 3, 4, 5].map((at) => `assert.ok(${name}.${name}Mended${at}());\n`).join('')),
  );
  return session(
    'fix',
    'fix',
    [
      { needs: prompt ? [prompt] : [] },
      { needs: [CONTEXT, SPEC_IN_PLAN] },
      { needs: LATER.map(({ source }) => source) },
      { calls: LATER.map(mend) },
      { calls: [bash(`tail -n 8 ${LATER.map(({ test }) => test).join(' ')}`)] },
      { calls: [bash([...moreTests, ALL_CHECKS].join('\n'))] },
      { calls: [experiment('fix', 700)] },
      { calls: [report('Fix final')] },
    ],
    prose('fixed', 1600),
  );
}

/** A planner writes the first wave that has no prompts. */
function planner(request) {
  const wave = job.WAVES.find((each) => !existsSync(join(request.cwd, job.piecesOf(each)[0].prompt)));
  if (!wave) return null;
  return wave === 1 ? plan(request) : next(request, wave);
}

/** The session that a conversation's first request asks for, or null if it is no part of the job. */
export function sessionFor(request) {
  const { typed } = request;
  if (/^\/brigade\b/m.test(typed)) return planner(request);
  if (typed.includes('has planned a job')) return planReview();
  const [, task, id] = /Do brigade (piece|review|fix) (\w+)/.exec(typed) ?? [];
  const piece = PIECES.find((each) => each.id === id);
  if (piece) return worker(piece);
  if (id === 'final') return task === 'review' ? review() : fix(request);
  return !task && typed.includes(SPEC) ? oneSession() : null;
}
