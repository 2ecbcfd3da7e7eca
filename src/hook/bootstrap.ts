// The entry point of the hook. It loads the real bundle with V8's cached compiled code.
import { readFileSync } from 'node:fs';
import { loadCached } from '../io/store/compile-cache';

const payload = readFileSync(0, 'utf8');
const event = /"hook_event_name": ?"(\w{1,30})"/.exec(payload)?.[1] ?? 'other';
loadCached<typeof import('./main')>(
  'hook-body.js',
  payload.includes('"command"') ? `${event}-command` : event,
).main(payload);
