import { expect, test } from 'vitest';
import { runHostSuite } from '../rig/editor.mjs';
import { bash } from '../../tools/steps.mjs';
import { good, piece, project, worker } from '../support/job';

test('in the extension host, a stray is a diagnostic with quick fixes', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02')],
    files: { 'src/02.txt': 'one\ntwo\nthree\n' },
    scenes: [worker('01', [good('01'), bash("printf 'one\\nTWO\\nthree\\n' > src/02.txt")])],
  });
  await runHostSuite(box, 'test/editor/host-suite.cjs');
  expect(box.read('src/02.txt')).toBe('one\ntwo\nthree\n');
  expect(await box.piece('01')).toMatchObject({ status: 'verified' });
});
