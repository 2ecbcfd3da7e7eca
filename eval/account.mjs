// Finds the user's Claude Code, and asks it who pays. None of this reaches a model.
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import which from 'which';
import { UsageError } from './errors.mjs';

export function findClaude(given, env) {
  const claude = which.sync(given ?? 'claude', { path: env.PATH, nothrow: true });
  if (claude) return claude;
  throw new UsageError(
    given ? `${given} is not a program.` : 'There is no claude on PATH. Name it with --claude.',
  );
}

export function readAccount(claude, env) {
  const ask = (...args) =>
    spawnSync(claude, args, { env, cwd: tmpdir(), encoding: 'utf8', timeout: 60_000 }).stdout ?? '';
  const version = /^(\S+) \(Claude Code\)/.exec(ask('--version'))?.[1];
  if (!version) throw new UsageError(`${claude} does not answer as Claude Code does.`);
  const login = loginIn(ask('auth', 'status'));
  if (login?.loggedIn === false)
    throw new UsageError('Claude Code is not signed in. Run "claude auth login".');
  return { version, provider: login?.apiProvider ?? 'firstParty', payer: payerOf(login) };
}

function loginIn(output) {
  try {
    return JSON.parse(output.slice(output.indexOf('{'), output.lastIndexOf('}') + 1));
  } catch {
    return null;
  }
}

/** With both an API key and a plan, Claude Code bills the key. */
function payerOf(login) {
  if (!login) return 'unknown, since Claude Code did not say';
  const { apiProvider = 'firstParty', apiKeySource, authMethod } = login;
  if (apiProvider !== 'firstParty') return `your ${apiProvider} account, by the token`;
  if (apiKeySource || authMethod === 'api_key')
    return `an API key${apiKeySource ? ` (${apiKeySource})` : ''}, by the token`;
  return 'your Claude plan, out of its usage limits';
}

/** Where requests go, without any password in the URL. A model on this machine is taken to be scripted. */
export function endpointOf({ ANTHROPIC_BASE_URL: url }) {
  if (!url) return { endpoint: null, scripted: false };
  if (!URL.canParse(url)) throw new UsageError('ANTHROPIC_BASE_URL is not a URL.');
  const { origin, hostname } = new URL(url);
  return {
    endpoint: origin,
    scripted: /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname),
  };
}
