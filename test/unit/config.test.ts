import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { configSchema } from '../../src/model/config';
import { readConfig } from '../../src/plan/read-config';

test('the published schema is the one that Brigade reads by', async () => {
  const schema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });
  // After a change to the settings, `npx vitest run config -u` writes the file anew.
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../media/config.schema.json');
});

test('every setting is in the manual', () => {
  const manual = readFileSync('docs/cli.md', 'utf8');
  for (const name of Object.keys(configSchema.shape).filter((name) => name !== '$schema'))
    expect(manual).toContain(`\`${name}`);
});

test('settings saved with a BOM and CRLF read the same', () => {
  expect(readConfig('\ufeff{\r\n"worktrees": false\r\n}\r\n')).toMatchObject({
    config: { worktrees: false },
    problems: [],
  });
});
