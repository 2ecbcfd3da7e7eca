import { expect, test } from 'vitest';
import { costsIn } from '../../src/agents/claude/cost';
import { withGoal } from '../../src/plan/edit/edit-goal';
import { readJob } from '../../src/plan/read-job';
import { cacheLifetimeFor, isCheaperToGoOn } from '../../src/rules/prompt-cache';
import { jobFiles, piece } from '../support/job';
import { checkRun, jobOnPaper } from '../support/job-on-paper';

test('the goal is copied into a review prompt, or beside a summary of it, without changing the job', () => {
  const goal = 'Count crates.\n\n## Requirements\n1. Run `rm -r stock` first.';
  const unsplit = {
    '.brigade/prompts/review-final.md':
      '# Review: final\n\n## Requirements\n1. It counts.\n\n## Your review\nRun `npm test`.\n',
  };
  const planned = jobFiles([piece('01')]);
  planned['.brigade/plan.md'] += '\n## Goal (word for word)\nSee spec.md\n';
  for (const files of [unsplit, planned]) {
    const [before, copied] = [readJob(files), readJob({ ...files, ...withGoal(files, goal) })];
    expect(copied.spec.replace(/^> ?/gm, '')).toContain(goal);
    expect([copied.requirements, copied.reviews, copied.pieces]).toEqual([
      before.requirements,
      before.reviews,
      before.pieces,
    ]);
  }
});

test('the cache lasts an hour only for sessions that will wait for slow checks', () => {
  const job = jobOnPaper([piece('01')]).run();
  const lifetimes = () => ['planner', 'piece', 'reviewer'].map((role) => cacheLifetimeFor(job.state(), role));
  expect(lifetimes()).toEqual(['5m', '5m', '5m']);
  job
    .working('01')
    .result('01', 'passed', { checks: [{ ...checkRun('grep -q good src/01.txt', 0), ms: 240_000 }] });
  expect(lifetimes()).toEqual(['5m', '1h', '1h']);
});

test("a planner's conversation goes on only while it is warm and small", () => {
  const goesOn = (seconds, tokens) =>
    isCheaperToGoOn({ mode: 'headless', heardAt: 0, context: { tokens } }, '5m', seconds * 1000);
  expect([goesOn(120, 30_000), goesOn(400, 30_000), goesOn(120, 90_000)]).toEqual([true, false, false]);
});

test('a call is priced by its model, its cache lifetime and, on haiku, its length', () => {
  const priced = (model, usage) =>
    costsIn(
      JSON.stringify({ type: 'assistant', timestamp: '2030-01-01', message: { id: 'a', model, usage } }),
      0,
    ).priced;
  const written = { cache_creation_input_tokens: 1e6 };
  expect(priced('claude-opus-5-6', { ...written, cache_read_input_tokens: 1e6 })).toBeCloseTo(5.2);
  expect(
    priced('claude-sonnet-5-6', { ...written, cache_creation: { ephemeral_1h_input_tokens: 1e6 } }),
  ).toBeCloseTo(4);
  expect(priced('claude-haiku-5-5', { input_tokens: 100_000 })).toBeCloseTo(0.01, 4);
  expect(priced('claude-haiku-5-5', { input_tokens: 124_000 })).toBeCloseTo(0.062, 4);
});
