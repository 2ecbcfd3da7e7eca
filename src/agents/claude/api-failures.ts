import type { Failure, FailureKind } from '../../model/failure';

/** What Claude Code says of a failed API call. None of it is a model's prose. */
export interface ApiError {
  /** Its category, such as `rate_limit` or `server_error`. */
  error?: string;
  status?: number | null;
  /** Its finer code, such as `usage_limit_reached`. */
  code?: string;
  /** In seconds. */
  resetsAt?: number;
  message: string;
}

export function classify({ error, status, code, resetsAt, message }: ApiError): Failure {
  // A hook is told the category alone, and the status only within Claude Code's own message.
  const http = status ?? Number(/^(?:API Error: |Repeated )+(\d{3})\b/.exec(message)?.[1]);
  const kind = ((): FailureKind => {
    if (error === 'authentication_failed' || error === 'oauth_org_not_allowed') return 'auth';
    if (error === 'billing_error') return 'billing';
    if (error === 'model_not_found') return 'model-not-found';
    if (error === 'rate_limit')
      return code === 'usage_limit_reached' || /^You.ve hit your/.test(message) ? 'plan-limit' : 'rate-limit';
    if (error === 'overloaded' || http === 529 || http === 503) return 'overloaded';
    if (error === 'server_error') return 'timeout';
    if (error === 'invalid_request' && message.startsWith('Prompt is too long')) return 'context-overflow';
    return http === 400 && /\beffort\b/i.test(message) ? 'effort' : 'unknown';
  })();
  return resetsAt ? { kind, resetsAt: resetsAt * 1000 } : { kind };
}
