// The three ways to do the job. Each is given a sandbox, and starts the sessions.
import { join } from 'node:path';
import { FIX_INSTRUCTIONS, piecesOf, PUBLIC_SKILL, REVIEW_PROMPT, SPEC, WAVES } from './job.mjs';
import { plainClaude, sentenceFor } from './plain-claude.mjs';

const oneSession = (box) => plainClaude(box, 'opus', `Build what ${SPEC} describes.`);

/** One session after another, as the public skill tells its user to, and as the real run did. */
async function publicSkill(box) {
  for (const [path, text] of Object.entries(PUBLIC_SKILL))
    box.write(join(box.env.CLAUDE_CONFIG_DIR, 'skills/brigade', path), text);
  for (const wave of WAVES) {
    await plainClaude(box, 'opus', `/brigade ${wave === 1 ? SPEC : 'next'}`);
    for (const { id, model, prompt } of piecesOf(wave))
      await plainClaude(box, model, sentenceFor(`piece ${id}`, prompt));
  }
  await plainClaude(box, 'opus', sentenceFor('review final', REVIEW_PROMPT));
  await plainClaude(box, 'sonnet', `Do brigade fix final:\n${FIX_INSTRUCTIONS}`);
}

async function brigade(box, { cache }) {
  const { exitCode, stdout, stderr } = await box.brigade(['run', SPEC, '--split', '--yes'], {
    env: { CLAUDE_CODE_PROMPT_CACHE_TTL: cache },
  });
  if (exitCode !== 0) throw new Error(`brigade run exited with ${exitCode}:\n${stdout}${stderr}`);
}

export const ARMS = {
  one: { title: 'One session', run: oneSession },
  skill: { title: 'Public skill', run: publicSkill },
  brigade: { title: 'Brigade', run: brigade, sideBySide: true },
};
