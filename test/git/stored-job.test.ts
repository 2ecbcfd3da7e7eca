// What users stored must open in every later release. Never make this fixture anew: add a migration instead.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../tools/paths.mjs';
import { project } from '../support/job';

test('a job stored by format version 1 opens whole', async () => {
  const stored = join(ROOT, 'test/fixtures/v1');
  const box = await project();
  cpSync(join(stored, 'record'), join(box.dir, '.brigade'), { recursive: true });
  // Where version 1 kept the journal of a workspace at the top of its repository.
  cpSync(join(stored, 'journal.jsonl'), join(box.dir, '.git/brigade/e7ac0786668e/journal.jsonl'));
  const status = await box.status();
  expect(status).toMatchObject({
    goal: 'Add invoicing to the clinic app',
    finished: true,
    problems: [],
    pieces: Array(6).fill({ status: 'verified', commit: expect.stringMatching(/^\w{7}$/) }),
    reviews: [
      { id: 'w2', verdict: 'CLEAN' },
      { id: 'final', verdict: 'DEFECTS', defects: { length: 3 }, fix: { status: 'verified' } },
    ],
    waiting: [{ task: '04', text: 'Refused: git push origin HEAD' }],
    decisions: [{ task: '03', answer: 'As a page, with a print style.' }],
    run: { status: 'ended', branch: 'brigade/add-invoicing-to-the-clinic-app' },
  });
  expect(status.pieces[1].attempts).toEqual([
    { model: 'haiku', outcome: 'failed' },
    { model: 'sonnet', outcome: 'passed' },
  ]);
  expect(status.cost).toBeGreaterThan(0);
  expect((await box.brigade(['report'])).stdout).toContain('Finished: 6 of 6 pieces verified');
});
