// Sorts Claude Code's API errors into failure kinds, such as a plan limit or a failed login.
import type { Failure, FailureKind } from '../../model/failure';
import { modelNamed } from '../../model/models';

/** A failed API call as Claude Code reports it. No field holds text that a model wrote. */
export interface ApiError {
  /** The error's category, such as `rate_limit` or `server_error`. */
  error?: string;
  status?: number | null;
  /** A more specific code, such as `usage_limit_reached`. */
  code?: string;
  /** When the usage limit resets, in seconds since the epoch. */
  resetsAt?: number;
  /** Which usage limit it is, such as `five_hour` or `seven_day_opus`. */
  limit?: string;
  message: string;
}

export function classify({ error, status, code, resetsAt, limit, message }: ApiError): Failure {
  // A hook's payload has no status field, so the HTTP status is read from the message: "API Error: 529 …".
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
  const onlyFor =
    kind === 'plan-limit' && modelNamed(limit ?? /hit your (\w+) limit/.exec(message)?.[1] ?? '');
  return { kind, ...(resetsAt && { resetsAt: resetsAt * 1000 }), ...(onlyFor && { onlyFor }) };
}
