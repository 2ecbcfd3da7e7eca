import { homedir } from 'node:os';
import { join } from 'node:path';
import { jsonIn } from '../model/json';
import { readText } from './files';
import { realTarget } from './paths';
import { platform } from './process/platform';

/** The Claude Code settings that apply in `root`, highest precedence first. No credentials file is read. */
export function claudeSettingsIn<T>(root: string): { file: string; managed: boolean; settings: T }[] {
  const user = join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), 'settings.json');
  return [
    platform.managedSettings,
    join(root, '.claude', 'settings.local.json'),
    join(root, '.claude', 'settings.json'),
    user,
  ].flatMap((file, index) => {
    const settings = jsonIn<T>(readText(realTarget(file))?.trim() ?? '');
    return settings ? { file, managed: index === 0, settings } : [];
  });
}
