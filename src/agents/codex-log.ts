// Codex's transcript is not Brigade's to find, so Brigade keeps what it told Codex and what Codex printed.
import { listed } from '../model/display/format';
import type { LogEntry } from '../model/log';

interface Line {
  type?: string;
  text?: string;
  error?: { message?: string };
  item?: {
    id?: string;
    type?: string;
    text?: string;
    command?: string;
    aggregated_output?: string;
    exit_code?: number | null;
    changes?: { path: string }[];
  };
}

/** The line that is kept for a prompt, among those of Codex's output. */
export const promptLine = (text: string): string => JSON.stringify({ type: 'prompt', text });

/** `line` is the parsed line. Codex gives no times. */
export function codexEntries(line: unknown): LogEntry[] {
  const { type, text = '', error, item = {} } = (line ?? {}) as Line;
  const at = null;
  if (type === 'prompt') return [{ kind: 'told', at, text }];
  if (type === 'turn.failed')
    return [{ kind: 'note', at, text: error?.message ?? 'Codex failed.', failed: true }];
  if (type === 'item.started' && item.command)
    return [{ kind: 'call', at, text: `Run ${item.command}`, call: item.id }];
  if (type !== 'item.completed') return [];
  if (item.command)
    return [
      {
        kind: 'result',
        at,
        text: item.aggregated_output ?? '',
        call: item.id,
        failed: Boolean(item.exit_code),
      },
    ];
  if (item.changes)
    return [{ kind: 'call', at, text: `Edit ${listed(item.changes.map(({ path }) => path))}` }];
  return item.type === 'agent_message' && item.text ? [{ kind: 'said', at, text: item.text }] : [];
}
