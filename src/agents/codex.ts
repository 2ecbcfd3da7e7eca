// Codex's arguments and output format. It runs no hooks, so its sandbox and the diff audit guard it.
import { basename } from 'node:path';
import { listed, oneLine } from '../model/display/format';
import { jsonIn } from '../model/json';
import type { Effort } from '../model/models';

export interface CodexSession {
  writes: boolean;
  effort: Effort | null;
  /** The conversation to go on with. */
  thread: string | null;
}

/** The arguments for Codex. The prompt goes to standard input, since the Windows shim loses line breaks. */
export function codexArgs({ writes, effort, thread }: CodexSession): string[] {
  return [
    ...['exec', '--json', '--sandbox', writes ? 'workspace-write' : 'read-only'],
    // Turn the network off, whatever the user's settings say, so that Codex cannot push or publish.
    ...['-c', 'sandbox_workspace_write.network_access=false'],
    ...['-c', 'approval_policy=never'],
    ...['-c', `model_reasoning_effort=${effort === 'max' ? 'xhigh' : (effort ?? 'medium')}`],
    ...(thread ? ['resume', thread] : []),
    '-',
  ];
}

export type CodexEvent =
  | { kind: 'thread'; id: string }
  | { kind: 'action'; summary: string }
  | { kind: 'message'; text: string }
  | { kind: 'completed' }
  | { kind: 'failed'; message: string }
  | { kind: 'other' };

interface Line {
  type?: string;
  thread_id?: string;
  error?: { message?: string };
  item?: { type?: string; text?: string; command?: string; changes?: { path: string }[] };
}

/** Parses a line of Codex's output. `error` events are retries and warnings: only `turn.failed` is fatal. */
export function readCodexLine(text: string): CodexEvent {
  const { type, thread_id: id, error, item = {} } = jsonIn<Line>(text) ?? {};
  if (type === 'thread.started' && id) return { kind: 'thread', id };
  if (type === 'turn.completed') return { kind: 'completed' };
  if (type === 'turn.failed') return { kind: 'failed', message: error?.message ?? 'Codex failed.' };
  if (type === 'item.started' && item.command)
    return { kind: 'action', summary: oneLine(`Run ${item.command}`) };
  if (type !== 'item.completed') return { kind: 'other' };
  if (item.changes)
    return {
      kind: 'action',
      summary: oneLine(`Edit ${listed(item.changes.map(({ path }) => basename(path)))}`),
    };
  return item.type === 'agent_message' ? { kind: 'message', text: item.text ?? '' } : { kind: 'other' };
}
