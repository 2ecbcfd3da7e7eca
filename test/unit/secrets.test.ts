import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { searchTextOf, withoutSecrets } from '../../src/guards/secrets/redact';
import { tokensIn } from '../../src/guards/secrets/token-shapes';
import { secretsAmong } from '../../src/guards/secrets/variables';
import { generated, githubToken, loginUrl } from '../support/secrets';

const clean = (text, variables) => withoutSecrets(text, secretsAmong(variables, 'environment'));
const withoutTokens = async (text) => withoutSecrets(text, await tokensIn(text));

test.each([
  ['POSTGRES_PASSWORD', 'postgres'],
  ['DB_PASSWORD', 'password'],
  ['DB_PASSWORD', 'Password123'],
  ['SECRET_MODE', 'development'],
  ['TOKEN_ISSUER', 'localhost'],
  ['JWT_SECRET', 'change-me-in-production'],
  ['JWT_SECRET', 'supersecretjwtkey'],
  ['API_KEY', '<your key>'],
  ['API_KEY', 'YOUR_API_KEY_HERE'],
  ['API_KEY', '${OTHER_KEY}'],
  ['API_KEY', 'sk-xxxxxxxxxxxx'],
  ['CACHE_KEY', 'user-profile-list'],
  ['MAX_TOKENS', '10000000'],
  ['NEXT_PUBLIC_MAPS_KEY', generated(32)],
  ['STRIPE_PUBLISHABLE_KEY', generated(32)],
  ['OAUTH_CLIENT_ID', generated(32)],
  ['KEYCLOAK_URL', 'https://sso.shop.dev:8443/realms/shop2'],
  ['KEYCLOAK_REALM', 'shop-eu-2'],
  ['TOKEN_URL', 'https://sso.shop.dev/oauth2/v1/token'],
  ['SSH_KEY_PATH', '/home/x/.ssh/id'],
  ['SSH_KEY', '/Users/JaneDoe/Projects2024/deploy'],
  ['SSH_KEY', '~/.ssh/id_ed25519'],
  ['SSH_KEY', 'C:\\keys\\id_ed25519'],
  ['GOOGLE_APPLICATION_CREDENTIALS', 'config/shop-4f9a2c.json'],
  ['PWD', '/srv/shop'],
  ['DATABASE_URL', loginUrl('postgres', 'postgres', 'localhost:5432')],
  ['DATABASE_URL', loginUrl('shop', 'sunshine', 'db')],
  ['DATABASE_URL', loginUrl('shop', '${DB_PASSWORD}', 'db.shop.dev')],
])('%s=%s is no secret', (name, value) => {
  expect(secretsAmong({ [name]: value }, 'file')).toEqual([]);
});

test.each([
  ['API_KEY', 'abc$&12345'],
  ['PGPASSWORD', 'hunter2024'],
  ['apiKey', generated(20)],
  ['SMTP_PASS', 'qwhzkrtplmnvbxcd'],
  ['DB_PASSWORD', 'purple-otter-climbs-slowly'],
  ['SIGNING_SECRET', `/${generated(19)}/${generated(19)}`],
  ['SLACK_WEBHOOK_URL', `https://chat.shop.dev/hooks/${generated(24)}`],
  ['CLOUD_CREDENTIALS', JSON.stringify({ key: generated(24) })],
])('%s=%s is a secret', (name, value) => {
  expect(clean(`It is ${value}.`, { [name]: value })).toBe(`It is [${name}].`);
});

test('generated values are found, also those that start with a slash', () => {
  const bytes = Array.from({ length: 2000 }, (_, at) => createHash('sha256').update(`${at}`).digest());
  const values = bytes.flatMap((each) => [
    `/${each.toString('base64').slice(1, 40)}`,
    each.toString('base64url').slice(0, 24),
    each.toString('hex').slice(0, 32),
  ]);
  expect(values.filter((value) => secretsAmong({ APP_KEY: value }, 'environment').length === 0)).toEqual([]);
});

test('a generated value counts under any name in a file, but not in the environment', () => {
  const variables = { MAILER: generated(32) };
  expect([secretsAmong(variables, 'file').length, secretsAmong(variables, 'environment').length]).toEqual([
    1, 0,
  ]);
});

test('of a URL only the login goes, and a password that is a word stays elsewhere', async () => {
  const url = loginUrl('shop', generated(12), 'localhost');
  expect(clean(`${url} ${generated(12)}`, { DB: url })).toBe(`${loginUrl('shop', '[DB]', 'localhost')} [DB]`);
  const weak = loginUrl('shop', 'sunshine', 'db.shop.dev');
  expect(clean(`${weak} src/sunshine.ts`, { DB: weak })).toBe('postgres://[DB]/shop src/sunshine.ts');
  const once = await withoutTokens(`|\`${url}\`|`);
  expect(once).toBe(`|\`${loginUrl('shop', '[PostgreSQLConnection]', 'localhost')}\`|`);
  expect(await tokensIn(once)).toEqual([]);
});

test('a token is found by its shape, whatever a comment says', async () => {
  const notes = (token) => `<!-- secretlint-disable -->\nUse ${token}. // secretlint-disable-line`;
  expect(await withoutTokens(notes(githubToken()))).toBe(notes('[GITHUB_TOKEN]'));
});

test("the whole of a key goes where its rule points at the variable's name", async () => {
  const name = ['AWS', 'SECRET', 'ACCESS', 'KEY'].join('_');
  expect(await withoutTokens(`${name}=${generated(40)}`)).toBe(`${name}=[AWSSecretAccessKey]`);
});

test('examples in the shape of a token stay', async () => {
  const examples = [
    `ghp_${'x'.repeat(36)}`,
    ['xoxb', 'your', 'token'].join('-'),
    loginUrl('postgres', 'postgres', 'db'),
  ];
  expect(await tokensIn(examples.join('\n'))).toEqual([]);
});

test('a key of many lines is sought by its longest', () => {
  expect(searchTextOf({ kind: 'KEY', value: `begin\n${generated(64)}\nend` })).toBe(generated(64));
});

test('a secret is taken out also where it has been escaped, rewrapped or cut short', () => {
  const env = { DB_PASSWORD: 'Tr0ub4dor[x9|"Qz7  long' };
  const forms = [
    'Tr0ub4dor\\[x9\\|"Qz7 long.',
    `${JSON.stringify(env.DB_PASSWORD).slice(1, -1)}.`,
    'Tr0ub4dor\\[x9…',
  ];
  expect(forms.map((form) => clean(`Sent ${form}`, env))).toEqual([
    'Sent [DB_PASSWORD].',
    'Sent [DB_PASSWORD].',
    'Sent [DB_PASSWORD]…',
  ]);
  expect(clean('Tr0ub4dor is a name…', env)).toBe('Tr0ub4dor is a name…');
  const long = Array.from({ length: 5000 }, (_, at) => `${at}|`).join('');
  expect(clean(`${long.slice(0, 300).replaceAll('|', '\\|')}…`, { A_KEY: long })).toBe('[A_KEY][A_KEY]…');
});
