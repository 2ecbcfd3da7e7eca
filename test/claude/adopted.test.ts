import { expect, test } from 'vitest';
import { say, write } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { good, piece, project, worker } from '../support/job';

const SENTENCE = 'Do brigade piece 01: follow .brigade/prompts/01-part.md';

async function withHooks(scenes) {
  const box = await project({ pieces: [piece('01'), piece('02')], scenes });
  expect((await box.brigade(['hooks', 'install'])).exitCode).toBe(2);
  expect(await box.do('hooks', 'install')).toMatchObject({ exitCode: 0, stderr: '' });
  const chat = (text, model = 'sonnet') =>
    box.claude(['-p', '--model', model, '--permission-mode', 'auto', text]);
  return { box, chat };
}

test("the user's own chat is guarded and verified, piece after piece, and so is its review", async () => {
  const { box } = await withHooks([
    worker('01', [
      write('src/02.txt', 'x'),
      good('01'),
      ...worker('01', []).steps,
      good('02'),
      ...worker('02', []).steps,
      say('VERDICT: CLEAN'),
    ]),
  ]);
  await box.do('trust');
  const terminal = box.terminal('claude', ['--model', 'sonnet', SENTENCE]);
  const send = async (after, text) => {
    await until(after, () => terminal.screen().includes(after));
    terminal.type(text);
    await until('the text', () => terminal.screen().includes(text));
    terminal.press('Enter');
  };
  await send('Piece 01: verified', 'do brigade piece 2');
  expect(box.heard('src/02.txt belongs to piece 02')).toHaveLength(1);
  await send('Piece 02: verified', 'Do brigade review final');
  await until('the job to finish', async () => (await box.status()).finished);
});

test('a weaker model is refused its write, and a piece that cannot start is not begun', async () => {
  const { box, chat } = await withHooks([
    { when: SENTENCE, steps: [good('01'), say('Please pick sonnet.')] },
  ]);
  await box.do('trust');
  await chat(SENTENCE, 'haiku');
  expect(box.heard('needs sonnet, and this chat runs on haiku')).toHaveLength(1);
  expect(box.exists('src/01.txt')).toBe(false);
  const asked = box.model.requests.length;
  await chat('Do brigade piece 07');
  expect(box.model.requests).toHaveLength(asked);
});

test("other chats, untrusted folders and Brigade's own sessions are left alone", async () => {
  const { box, chat } = await withHooks([
    { when: 'What does', steps: [write('any.txt', 'x')] },
    { when: SENTENCE, steps: [say('No.')] },
    worker('01', [good('01')]),
  ]);
  await chat(SENTENCE);
  await box.do('trust');
  await chat(`What does "${SENTENCE}" mean?`);
  expect([box.read('any.txt'), box.exists('.git/brigade')]).toEqual(['x', false]);
  await box.start('01');
  expect(await box.piece('01')).toMatchObject({ status: 'verified', attempts: [{ model: 'sonnet' }] });
});

test('with the hooks removed, its entry shows as reported, and Verify checks it', async () => {
  const { box, chat } = await withHooks([worker('01', [good('01')])]);
  await box.do('trust');
  expect((await box.do('hooks', 'remove')).exitCode).toBe(0);
  expect((await box.claude(['plugin', 'list'])).stdout).not.toContain('brigade');
  await chat(SENTENCE);
  expect(await box.piece('01')).toMatchObject({ status: 'reported' });
  await box.do('check', '01');
  expect(await box.piece('01')).toMatchObject({ status: 'verified' });
});
