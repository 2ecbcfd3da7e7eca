// What a headless session goes without. Every request pays for all that Claude Code tells the model.
import type { Role } from '../../model/events';

/** A name that this Claude Code or this system lacks is ignored. The tools of MCP servers are not listed. */
const READING = ['Bash', 'PowerShell', 'Read', 'ToolSearch', 'ListMcpResourcesTool', 'ReadMcpResourceTool'];
/** A reviewer writes too: the scripts with which it tries the work. One list also lets the roles share a cache. */
const WORKING = [...READING, 'Edit', 'Write', 'NotebookEdit', 'TaskStop'];

/** Tools that `extraTools` may name in any case. Claude Code itself ignores a name that is not spelt exactly. */
const OTHERS = ['Agent', 'Skill', 'WebFetch', 'WebSearch', 'Monitor', 'Workflow', 'Glob', 'Grep', 'LSP'];

/** The tools that a project needs once its `.claude` folder holds one of these. */
export const TOOL_FOR_FOLDER = { skills: 'Skill', commands: 'Skill', agents: 'Agent' };

/** In `extraTools`, it stands for every tool. */
const ALL = 'all';

/** The built-in tools of a role, or null for all of them. */
export function headlessTools(role: Role, extraTools: string[]): string[] | null {
  if (extraTools.some((name) => name.toLowerCase() === ALL)) return null;
  const spelt = extraTools.map(
    (typed) => [...WORKING, ...OTHERS].find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed,
  );
  return [...new Set([...(role === 'adviser' ? READING : WORKING), ...spelt])];
}

export type CacheLifetime = '5m' | '1h';

/** Defaults for its environment. Only the skills that come with Claude Code are turned off. */
export const headlessEnv = (cacheLifetime: CacheLifetime): Record<string, string> => ({
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: '1',
  CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1',
  CLAUDE_CODE_PROMPT_CACHE_TTL: cacheLifetime,
});
