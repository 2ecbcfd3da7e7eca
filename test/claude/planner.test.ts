import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../tools/paths.mjs';
import { say, write } from '../../tools/steps.mjs';
import { bad, good, jobFiles, piece, planner, project, worker, writeAll } from '../support/job';

async function expectSkillAnswers(box) {
  await box.claude(['-p', '/brigade add a shop']);
  expect(box.model.requests.at(-1).text).toMatch(/The request: add a shop[^]*Split or not/);
}

test('the skill installs as a plugin from this repository', async () => {
  const box = await project();
  for (const args of [
    ['validate', ROOT],
    ['validate', join(ROOT, 'skill')],
    ['marketplace', 'add', ROOT],
    ['install', 'brigade@brigade'],
  ]) {
    expect(await box.claude(['plugin', ...args])).toMatchObject({ exitCode: 0 });
  }
  await expectSkillAnswers(box);
});

test('the skill works as a plain folder', async () => {
  const box = await project();
  cpSync(join(ROOT, 'skill/skills/brigade'), join(box.home, '.claude/skills/brigade'), { recursive: true });
  await expectSkillAnswers(box);
});

test('a plan with errors goes back to the planner once', async () => {
  const clash = jobFiles([piece('01'), piece('02', { owns: ['src/*.txt'] })]);
  const box = await project({
    scenes: [
      planner([writeAll(clash), say('Planned.'), writeAll(jobFiles([piece('01'), piece('02')]))]),
      planner([writeAll(clash), say('Planned.')]),
    ],
  });
  expect((await box.do('plan', 'Two files')).exitCode).toBe(0);
  expect(box.heard(/Correct these, then stop:\n.brigade\/plan.md:\d+: .*src\/01.txt/)).toHaveLength(1);

  expect((await box.do('plan', 'Two files again')).exitCode).toBe(1);
  expect(box.heard('Correct these')).toHaveLength(2);
  expect(await box.brigade(['lint'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('[overlap]'),
  });
  const [archived] = readdirSync(join(box.dir, '.brigade/archive'));
  expect(box.read(`.brigade/archive/${archived}/plan.md`)).toContain('src/02.txt');
});

test("lint's suggestion for another tool's plan leads to a planner that can read it", async () => {
  const box = await project({
    files: { '.brigade/plan.md': '# Tasks\n- [ ] Store albums\n- [ ] List them\n' },
    scenes: [planner([writeAll(jobFiles([piece('01')])), say('Planned.')])],
  });
  const suggested = /"brigade plan (\S+)"/.exec((await box.brigade(['lint'])).stdout)?.[1];
  expect((await box.do('plan', suggested)).exitCode).toBe(0);
  const spec = /The request: (\S+)/.exec(box.model.requests.at(-1).text)?.[1];
  expect(box.read(spec)).toContain('Store albums');
});

test('the planner is not called for what code can do', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02', { wave: 2 })],
    scenes: [worker('01', [good('01')]), worker('02', [good('02')])],
  });
  await box.start('01');
  expect((await box.do('next')).stdout).toContain('Start piece 02');
  await box.start('02');
  expect((await box.do('next')).stdout).toContain('Start the final review');
  expect(box.read('.brigade/prompts/review-final.md')).toContain('grep -q good src/02.txt');
  expect(box.model.requests.filter(({ typed }) => typed.includes('/brigade'))).toEqual([]);
});

test('a piece that failed on opus is planned anew from a digest, and can then start again', async () => {
  const prompt = '.brigade/prompts/01-part.md';
  const pieces = [piece('01', { model: 'opus', checks: ['cat src/01.txt && grep -q good src/01.txt'] })];
  const box = await project({
    pieces,
    scenes: [
      worker('01', [bad('01')]),
      planner([write(prompt, `${jobFiles(pieces)[prompt]}\n## Build\nWrite good.\n`)]),
      worker('01', [good('01')]),
    ],
  });
  await box.start('01');
  expect((await box.start('01')).stderr).toContain('no model is tried twice');
  await box.do('next');
  expect(box.model.requests.at(-1).text).toMatch(/01 part \(wave 1\): failed.*tried: opus failed[^]*\nbad\n/);
  expect((await box.start('01')).exitCode).toBe(0);
});
