// What a file's name says about the reviews that it needs.
import { extensionOf, formsOf, isProseExtension, partsOf, wordSet } from './words';

const isAuthName = wordSet(`auth authn authz authenticate authentication authenticator authorize authorise
  authorization authorisation authorizer oauth oidc openid saml sso ldap jwt jwks mfa totp otp webauthn
  login logout signin signout signup password passwd passkey credential secret permission rbac acl iam csrf
  cors security crypto encryption keychain sudoers sshd apikey accesscontrol accesstoken refreshtoken
  twofactor 2fa`);
const isOftenAuthName = wordSet('token session');
const isOtherSense = wordSet(`design theme style color colour css scss lexer lex parser parse syntax grammar
  compiler ast tokenizer llm prompt count counter usage bucket cancellation conference speaker agenda talk
  terminal tmux replay workout`);
const isMigrationName = wordSet('migration migrate alembic flyway liquibase backfill ddl');
const isOtherSchema = wordSet(
  'json graphql gql openapi zod xsd xml yaml yml config validation validator form',
);
const isUiExtension = wordSet('jsx tsx vue svelte astro css scss sass less styl html xaml storyboard xib');

interface Name {
  extension: string;
  /** The path's words in every form, and each adjacent pair joined: "signIn" also gives "signin". */
  words: string[];
}

function isAuth({ words, extension }: Name): boolean {
  if (words.some(isAuthName)) return true;
  return words.some(isOftenAuthName) && !words.some(isOtherSense) && !isProseExtension(extension);
}

function isMigration({ words, extension }: Name): boolean {
  if (isProseExtension(extension)) return false;
  if (words.some(isMigrationName) || extension === 'prisma') return true;
  return words.includes('schema') && !words.some(isOtherSchema);
}

const LENSES = [
  { signal: 'auth-surface', stage: 'security-review', fits: isAuth },
  { signal: 'migration', stage: 'migration-review', fits: isMigration },
  { signal: 'ui-touched', stage: 'ux-review', fits: (name: Name): boolean => isUiExtension(name.extension) },
] as const;

export type FileSignal = (typeof LENSES)[number]['signal'];

export function signalsOfFile(path: string): FileSignal[] {
  const parts = partsOf(path);
  const pairs = parts.slice(1).map((part, at) => `${parts[at]}${part}`);
  const name = { extension: extensionOf(path), words: [...parts, ...pairs].flatMap(formsOf) };
  return LENSES.filter(({ fits }) => fits(name)).map(({ signal }) => signal);
}

/** The review stages that changed files call for, each with the files that call for it. */
export function reviewStagesFor(paths: string[]): { stage: string; paths: string[] }[] {
  const files = [...new Set(paths)].map((path) => ({ path, signals: signalsOfFile(path) }));
  return LENSES.map(({ signal, stage }) => ({
    stage,
    paths: files.filter(({ signals }) => signals.includes(signal)).map(({ path }) => path),
  })).filter((lens) => lens.paths.length > 0);
}
