// Parses a headless session's `stream-json` output, and the input that a chat gives its status line.
import type { Usage, UsageWindow } from '../../model/failure';
import { jsonIn } from '../../model/json';
import type { ApiError } from './api-failures';

/** An event in a headless session's output that no hook reports. */
export type StreamEvent =
  | { kind: 'ready'; permissionMode: string }
  | { kind: 'retrying'; attempt: number; error: ApiError }
  | { kind: 'api-error'; error: ApiError }
  | { kind: 'switched'; text: string }
  | { kind: 'usage'; usage: Usage }
  | { kind: 'result'; failure: string | null; overBudget: boolean; cost: number | null }
  | { kind: 'other' };

type Windows = Record<string, { utilization?: number; resetsAt?: number } | undefined>;

interface Line {
  type?: string;
  subtype?: string;
  permissionMode?: string;
  attempt?: number;
  content?: string;
  error?: string;
  error_status?: number | null;
  is_api_error_message?: boolean;
  parent_tool_use_id?: string | null;
  api_error?: string;
  api_error_status?: number;
  api_error_params?: { rate_limit_info?: { resetsAt?: number; rateLimitType?: string } };
  message?: { content?: { text?: string }[] };
  rate_limit_info?: { unifiedWindows?: Windows };
  is_error?: boolean;
  result?: string;
  errors?: string[];
  total_cost_usd?: number;
}

export function readStreamLine(text: string): StreamEvent {
  const line = jsonIn<Line>(text) ?? {};
  const { type, subtype, error } = line;
  if (type === 'system' && subtype === 'init') {
    return {
      kind: 'ready',
      permissionMode: line.permissionMode === 'default' ? 'manual' : (line.permissionMode ?? ''),
    };
  }
  if (subtype === 'api_retry') {
    return {
      kind: 'retrying',
      attempt: line.attempt ?? 1,
      error: { error, status: line.error_status, message: '' },
    };
  }
  if (subtype === 'model_fallback')
    return { kind: 'switched', text: line.content ?? 'Claude Code switched to another model.' };
  if (line.is_api_error_message && !line.parent_tool_use_id) {
    const message = line.message?.content?.[0]?.text ?? '';
    const { resetsAt, rateLimitType: limit } = line.api_error_params?.rate_limit_info ?? {};
    return {
      kind: 'api-error',
      error: { error, status: line.api_error_status, code: line.api_error, resetsAt, limit, message },
    };
  }
  const windows = line.rate_limit_info?.unifiedWindows;
  if (windows) return { kind: 'usage', usage: usageOf(windows) };
  if (type !== 'result') return { kind: 'other' };
  return {
    kind: 'result',
    // Go by `is_error`, not by the subtype: an API failure has the subtype "success".
    failure: line.is_error ? line.result || line.errors?.join(' ') || (subtype ?? 'It failed.') : null,
    overBudget: subtype === 'error_max_budget_usd',
    cost: line.total_cost_usd ?? null,
  };
}

function usageOf(windows: Windows): Usage {
  const read = (name: string): UsageWindow | undefined => {
    const { utilization: used, resetsAt } = windows[name] ?? {};
    return used === undefined || !resetsAt ? undefined : { used, resetsAt: resetsAt * 1000 };
  };
  return { fiveHour: read('five_hour'), week: read('seven_day') };
}

interface StatusLine {
  cost?: { total_cost_usd?: number };
  rate_limits?: Record<string, { used_percentage: number; resets_at: number }>;
}

/** Reads cost and plan usage from a status line's input. An interactive chat reports them nowhere else. */
export function readStatusLine(text: string): { cost: number; usage: Usage } {
  const { cost, rate_limits: limits = {} } = jsonIn<StatusLine>(text) ?? {};
  const windows = Object.entries(limits).map(
    ([name, limit]) =>
      [name, { utilization: limit.used_percentage / 100, resetsAt: limit.resets_at }] as const,
  );
  return { cost: cost?.total_cost_usd ?? 0, usage: usageOf(Object.fromEntries(windows)) };
}
