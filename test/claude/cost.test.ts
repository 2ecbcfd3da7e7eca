import { expect, test } from 'vitest';
import { bash, say } from '../../tools/steps.mjs';
import { project } from '../support/job';

test("Claude Code reports the meter's cost, and a second session reads the first one's prefix", async () => {
  const scenes = [{ when: 'Count', steps: [bash('echo 1 2 3'), say('Three.')] }];
  const box = await project({ meter: true, subscriber: true, scenes });
  const session = async (prompt, model, env = {}) => {
    const { stdout } = await box.claude(['-p', prompt, '--model', model, '--output-format', 'json'], { env });
    const bills = box.model.meter.bills.splice(0);
    const metered = bills.reduce((sum, { cost }) => sum + cost.total, 0);
    expect(JSON.parse(stdout).total_cost_usd).toBeCloseTo(metered, 8);
    return bills.map(({ usage }) => usage);
  };

  const [cold, next] = await session('Count these', 'sonnet');
  expect(cold.cache_read_input_tokens).toBe(0);
  expect(next.cache_read_input_tokens).toBe(cold.cache_creation.ephemeral_1h_input_tokens);

  // The tools and the system prompt are shared. The messages are not.
  const [warm] = await session('Count some others', 'sonnet');
  expect(warm.cache_read_input_tokens).toBeGreaterThan(cold.cache_creation_input_tokens / 2);
  expect(warm.cache_creation_input_tokens).toBeGreaterThan(0);

  for (const model of ['opus', 'haiku']) {
    const [other] = await session('Count these', model, { CLAUDE_CODE_PROMPT_CACHE_TTL: '5m' });
    expect(other.cache_read_input_tokens).toBe(0);
    expect(other.cache_creation.ephemeral_5m_input_tokens).toBeGreaterThan(0);
  }
});
