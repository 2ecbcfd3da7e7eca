import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import which from 'which';
import { Refusal } from '../../model/refusal';
import { exists, namesIn } from '../files';
import { onPath } from './on-path';
import { platform } from './platform';

const usualFolders = (): string[] => platform.programFolders(homedir(), process.env);

/** The folders where the Claude Code extension keeps its own `claude`, newest version first. */
function extensionFolders(): string[] {
  return ['.vscode', '.vscode-server', '.vscode-insiders'].flatMap((editor) => {
    const extensions = join(homedir(), editor, 'extensions');
    return namesIn(extensions)
      .filter((name) => name.startsWith('anthropic.claude-code-'))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(extensions, name, 'resources', 'native-binary'));
  });
}

/** The path of Claude Code. `chosen` is the user's own setting: a repository never chooses the program. */
export function findClaude(chosen?: string): string {
  const named = chosen || process.env.BRIGADE_CLAUDE;
  if (named) {
    const found = which.sync(named, { nothrow: true });
    if (found) return unshimmed(resolve(found));
    const source = chosen ? 'The setting brigade.claudePath' : 'BRIGADE_CLAUDE';
    throw new Refusal(
      `${source} names ${named}, which is not a program. Point it at Claude Code, or clear it.`,
      'setup',
    );
  }
  const others = [...usualFolders(), ...extensionFolders()];
  const found = onPath('claude', others);
  if (found) return unshimmed(found);
  throw new Refusal(
    `Claude Code was not found on PATH or in ${others.join(', ')}. Install it (npm install -g @anthropic-ai/claude-code), or set BRIGADE_CLAUDE to its path.`,
    'setup',
  );
}

export function findCodex(): string | null {
  const named = process.env.BRIGADE_CODEX;
  return named ? which.sync(named, { nothrow: true }) : onPath('codex', usualFolders());
}

function unshimmed(found: string): string {
  const real = platform.behindShim(found);
  return real && exists(real) ? real : found;
}
