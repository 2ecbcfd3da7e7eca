import { claudeHooks, type Program } from './launch-arguments';

const MARKETPLACE = 'brigade-local';
const PLUGIN = `brigade-hooks@${MARKETPLACE}`;

/** A marketplace with one plugin, whose hooks reach every chat of this user. */
export function hooksPlugin(hook: Program): Record<string, object> {
  const description = 'Lets Brigade guard and check a chat in which you send "Do brigade piece NN".';
  const about = { name: 'brigade-hooks', description };
  // Failing closed would lock the user's other chats whenever the hook cannot start.
  const hooks = claudeHooks(hook, { failClosed: false, canWake: true });
  const onPrompt = [{ hooks: [{ type: 'command', ...hook, args: [...hook.args, '--prompt'] }] }];
  return {
    '.claude-plugin/marketplace.json': {
      name: MARKETPLACE,
      owner: { name: 'Brigade' },
      plugins: [{ ...about, source: './hooks' }],
    },
    'hooks/.claude-plugin/plugin.json': about,
    'hooks/hooks/hooks.json': { hooks: { ...hooks, UserPromptSubmit: onPrompt } },
  };
}

export const installSteps = (folder: string): string[][] => [
  ['plugin', 'marketplace', 'add', folder],
  ['plugin', 'install', PLUGIN, '--scope', 'user'],
];

export const REMOVE_STEPS = [
  ['plugin', 'uninstall', PLUGIN, '--scope', 'user'],
  ['plugin', 'marketplace', 'remove', MARKETPLACE],
];

/** Fills the official extension's chat box. It sends nothing, and cannot choose a model. */
export function panelLink(prompt: string): { authority: string; path: string; query: string } {
  return { authority: OFFICIAL_EXTENSION, path: '/open', query: `prompt=${encodeURIComponent(prompt)}` };
}

export const OFFICIAL_EXTENSION = 'anthropic.claude-code';
