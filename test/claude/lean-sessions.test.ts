import { expect, test } from 'vitest';
import { bash, read, write } from '../../tools/steps.mjs';
import { CLEAN, good, jobFiles, piece, planner, planReview, project, worker, writeAll } from '../support/job';

const MCP_SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'stock', version: '1' } },
    'tools/list': { tools: [{ name: 'count', description: 'Counts the stock', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: '41 crates' }] },
  }[method];
  if (result) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

const sizeOf = ({ body }) => JSON.stringify([body.tools, body.system, body.messages]).length;
const toolsOf = ({ body }) => body.tools.map(({ name }) => name);
const firstOf = (box, when) => box.model.requests.find(({ scene }) => scene?.includes(when));

test("a headless worker's first request is under 45% of a plain one, has its prompt, and the project's own parts work", async () => {
  const box = await project({
    pieces: [piece('01')],
    config: { extraTools: ['WebFetch'] },
    files: {
      'CLAUDE.md': 'Indent with three spaces.',
      '.claude/skills/stocktake/SKILL.md':
        '---\nname: stocktake\ndescription: Takes stock\n---\nCount twice.',
      '.mcp.json': JSON.stringify({
        mcpServers: { stock: { command: process.execPath, args: ['-e', MCP_SERVER] } },
      }),
    },
    scenes: [
      worker('01', [
        { tool: 'Skill', input: { skill: 'stocktake' } },
        { tool: 'ToolSearch', input: { query: 'select:mcp__stock__count' } },
        { tool: 'mcp__stock__count', input: {} },
        good('01'),
      ]),
    ],
  });
  await box.claude(['-p', '--model', 'sonnet', 'Hello']);
  expect((await box.start('01', '--worktree')).exitCode).toBe(0);
  const [plain, first] = box.model.requests;
  expect(sizeOf(first) / sizeOf(plain)).toBeLessThan(0.45);
  expect(toolsOf(first)).not.toContain('Agent');
  for (const words of ['Indent with three spaces.', '## Done when', 'WebFetch'])
    expect(first.text).toContain(words);
  expect(first.body.system.at(-1)).toMatchObject({
    text: expect.stringContaining('- none yet'),
    cache_control: { type: 'ephemeral' },
  });
  expect([box.heard('Count twice.').length, box.heard('41 crates').length]).toEqual([1, 1]);
});

test('a run copies the spec, shares one prefix among workers, and goes on with its planner', async () => {
  const pieces = [piece('01'), piece('02'), piece('03', { wave: 2 })];
  const { '.brigade/prompts/03-part.md': later, ...plan } = jobFiles(pieces);
  const spec = `# Stock\n\n## Waves\n| Wave | Piece | Owns files | Model |\n|---|---|---|---|\n| 1 | 09 x | \`x\` | opus |\n\n${'Count each crate. '.repeat(4300)}\n`;
  const box = await project({
    subscriber: true,
    files: { 'spec.md': spec, 'notes.txt': 'Seen by the planner' },
    scenes: [
      planner([read('notes.txt'), writeAll(plan), bash('echo Planned > spec.md')]),
      planReview(),
      {
        ...planner([write('.brigade/prompts/03-part.md', later), bash('true')]),
        when: '/brigade:brigade next',
      },
      ...pieces.map(({ id }) => worker(id, [good(id)])),
      CLEAN,
    ],
  });
  expect((await box.do('run', 'spec.md', '--here')).exitCode).toBe(0);
  expect(box.read('.brigade/plan.md').replace(/^> ?/gm, '')).toContain(spec.trim());
  expect(firstOf(box, '/brigade:brigade').text).toContain('Brigade copies the goal');

  const prefixOf = ({ body }) => [body.tools, body.system.slice(1)];
  expect(prefixOf(firstOf(box, 'piece 02'))).toEqual(prefixOf(firstOf(box, 'piece 01')));
  const lifetimeOf = (when) => firstOf(box, when).body.system.at(-1).cache_control.ttl ?? '5m';
  expect(['/brigade:brigade', 'piece 01'].map(lifetimeOf)).toEqual(['5m', '5m']);
  expect(toolsOf(firstOf(box, 'has planned'))).not.toContain('Write');

  const next = firstOf(box, 'next');
  expect([next.text.includes('Seen by the planner'), next.last.includes('Split or not')]).toEqual([
    true,
    false,
  ]);
  expect(firstOf(box, 'review').text).not.toContain('Seen by the planner');
  // Claude Code's total for the second planner includes the first.
  const { spending } = await box.status();
  const calls = box.model.requests.filter(({ scene }) => scene.includes('/brigade:brigade')).length;
  expect(spending[0]).toEqual({ role: 'planning', model: 'opus', cost: expect.closeTo(calls * 0.005, 5) });
  expect((await box.do('log', 'plan', '--all')).stdout.match(/notes\.txt/g)).toHaveLength(1);
  expect((await box.brigade(['run', 'Count again'])).stdout).toMatch(
    /Likely cost +Roughly \$0\.\d+ .*1 earlier job/,
  );
});

test('a spec with too many lines to quote gets a file of its own, and front matter does not name the job', async () => {
  const spec = `---\ntitle: Stock\n---\n${'- Count a crate.\n\n'.repeat(11_000)}`;
  const box = await project({
    files: { 'spec.md': spec },
    scenes: [planner([good('01'), write('.brigade/prompts/review-final.md', '# Review\n\nRun `true`.\n')])],
  });
  await box.do('plan', 'spec.md', '--no-route');
  expect(box.read('.brigade/spec.md')).toContain(spec.trim());
  expect(box.read('.brigade/prompts/review-final.md')).toContain('> The whole goal is in .brigade/spec.md');
  expect(await box.status()).toMatchObject({ kind: 'unsplit', goal: 'As spec.md says', problems: [] });
});
