import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { configSchema } from '../../src/model/config';
import { readConfig } from '../../src/plan/read-config';

test('the published schema is the one that Brigade reads by', async () => {
  // VS Code reads `allowTrailingCommas`, and would underline "Opus" where it is not in a list.
  const override = ({ jsonSchema }) => {
    if (!jsonSchema.enum) return;
    const anyCase = (word) => word.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
    jsonSchema.anyOf = [
      { enum: jsonSchema.enum },
      { pattern: `^(${jsonSchema.enum.map(anyCase).join('|')})$` },
    ];
    delete jsonSchema.enum;
  };
  const schema = {
    ...z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7', override }),
    allowTrailingCommas: true,
  };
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

test('settings may have comments, trailing commas and capitals, and commands stay as they are', () => {
  const text = `// Ours
{
  "fallbackModels": ["Opus", "SONNET",], /* the strongest first */
  "review": "Every-Wave",
  "setup": "curl -O https://example.invalid/A, ] // /* B",
}`;
  expect(readConfig(text)).toMatchObject({
    config: {
      fallbackModels: ['opus', 'sonnet'],
      review: 'every-wave',
      setup: 'curl -O https://example.invalid/A, ] // /* B',
    },
    problems: [],
  });
  expect(readConfig('// nothing yet').problems).toEqual([]);
  expect(readConfig('{\n"fallbackModels": ["Opal"] }').problems).toMatchObject([{ line: 2 }]);
});
