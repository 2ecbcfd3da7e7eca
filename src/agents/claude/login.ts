import { jsonIn } from '../../model/json';

export interface Login {
  signedIn: boolean;
  pays: string;
  /** Every token is billed, with no plan's limit to stop it. */
  byUse: boolean;
}

export const LOGIN_ARGS = ['auth', 'status'];
/** The oldest that Brigade has been run with. */
export const OLDEST_CLAUDE = '2.1.358';

interface Status {
  loggedIn?: boolean;
  authMethod?: string;
  apiProvider?: string;
  apiKeySource?: string;
}

/** What `claude auth status` says. A key beats a plan, which has cost people a night's worth of tokens. */
export function readLogin(output: string): Login {
  const status = jsonIn<Status>(output.slice(output.indexOf('{'), output.lastIndexOf('}') + 1));
  if (!status) return { signedIn: true, pays: 'Unknown: Claude Code did not say.', byUse: true };
  const { loggedIn: signedIn = false, authMethod, apiProvider = 'firstParty', apiKeySource } = status;
  if (apiProvider !== 'firstParty')
    return { signedIn: true, pays: `Your ${apiProvider} account, by the token.`, byUse: true };
  if (!apiKeySource && authMethod !== 'api_key') return { signedIn, pays: 'Your Claude plan.', byUse: false };
  return {
    signedIn,
    pays: `An API key${apiKeySource ? ` (${apiKeySource})` : ''}, by the token.`,
    byUse: true,
  };
}
