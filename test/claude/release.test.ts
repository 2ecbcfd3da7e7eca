import { statSync } from 'node:fs';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, test } from 'vitest';
import { ROOT, VSIX } from '../../tools/paths.mjs';
import { installsFrom } from '../support/install';

test('the extension holds only what runs, in under 1 MB', async () => {
  const files = await listFiles({ cwd: ROOT, packageManager: PackageManager.None });
  expect(files.filter((file) => !/^(dist|media|skill)\//.test(file)).sort()).toEqual([
    'CHANGELOG.md',
    'LICENSE',
    'README.md',
    'package.json',
  ]);
  expect(files).toEqual(expect.arrayContaining(['dist/hook.js', 'skill/.claude-plugin/plugin.json']));
  expect(statSync(VSIX).size).toBeLessThan(1_000_000);
});

test('npm installs a working brigade from the tarball', () => installsFrom('tarball'));
