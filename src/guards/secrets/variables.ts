// Decides which variables, of the environment or of a `.env` file, hold a secret.
import { isPath, isPlaceholder, isWords, looksGenerated } from './ordinary-values';
import { MIN_SECRET_LENGTH, type Secret } from './redact';
import { hasLogin, secretOfLogin } from './url-passwords';

const PASSWORD_NAME = /(SECRET|PASSWORD|PASSWD|PASSPHRASE|(^|_)PASS|_PWD)S?(_|\d|$)/;
const TOKEN_NAME = /(KEY|TOKEN|CREDENTIAL|(^|_)(PAT|DSN|SALT|WEBHOOK))S?(_|\d|$)/;
/** Bundlers send these to the browser. */
const PUBLIC_NAME = /(^|_)(PUBLIC|PUBLISHABLE)(_|$)|^(VITE|REACT_APP|GATSBY)_/;
/** These say something about a secret, such as where it is. */
const DESCRIBING_NAME = /_(PATH|FILE|DIR|ID|NAME|USER|USERNAME|HOST|HEADER|TYPE|PREFIX|ARN|SHA|VERSION)$/;

/** In a `.env` file, a generated value counts under any name. The environment has too many harmless ones. */
export function secretsAmong(
  variables: Record<string, string | undefined>,
  source: 'environment' | 'file',
): Secret[] {
  return Object.entries(variables).flatMap(([kind, value = '']) => {
    const name = kind.replace(/([a-z])([A-Z])/g, '$1_$2').toUpperCase();
    if (PUBLIC_NAME.test(name) || value.length < MIN_SECRET_LENGTH) return [];
    if (hasLogin(value)) return secretOfLogin(value).map((part) => ({ kind, value: part }));
    return isSecret(name, value, source === 'file') ? { kind, value } : [];
  });
}

function isSecret(name: string, value: string, underAnyName: boolean): boolean {
  if (DESCRIBING_NAME.test(name) || isPlaceholder(value) || isPath(value) || /^\d{1,11}$/.test(value))
    return false;
  const [isPassword, isToken] = [PASSWORD_NAME.test(name), TOKEN_NAME.test(name)];
  if (/^\w+:\/\//.test(value))
    return (isPassword || isToken || /[?&]\w*(key|token|sig)\w*=/i.test(value)) && looksGenerated(value);
  // Three words may be a passphrase, but as a key they are a name, as in `CACHE_KEY=user-profile-list`.
  if (isPassword) return !isWords(value, 2);
  return isToken ? !isWords(value, Infinity) : underAnyName && looksGenerated(value);
}
