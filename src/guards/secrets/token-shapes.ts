// Finds well-known tokens by their shape, with secretlint's recommended rules.
import { isPlaceholder } from './ordinary-values';
import { MIN_SECRET_LENGTH, type Secret } from './redact';
import { hasLogin, secretOfLogin } from './url-passwords';

/** This rule obeys `secretlint-disable` comments, which a worker could write. */
const COMMENTS_RULE = '@secretlint/secretlint-rule-filter-comments';

/** `path` is only a name: some rules apply to certain files, such as `.npmrc`. */
export async function tokensIn(text: string, path = 'notes'): Promise<Secret[]> {
  // Loaded here, so that a command that searches nothing does not wait for them.
  const [{ lintSource }, { rules }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  const { messages } = await lintSource({
    // With no extension given, no rule opens the file.
    source: { content: text, filePath: path, ext: '', contentType: 'text' },
    options: {
      config: {
        rules: rules.flatMap((rule) => (rule.meta.id === COMMENTS_RULE ? [] : { id: rule.meta.id, rule })),
      },
    },
  });
  const found = messages.flatMap(({ messageId: kind, range, data = {} }): Secret[] => {
    // Some rules report a range that starts at the variable's name, so prefer the match that they quote.
    const match =
      Object.values(data).find(
        (quoted): quoted is string => typeof quoted === 'string' && text.includes(quoted, range[0]),
      ) ?? text.slice(...range);
    if (hasLogin(match)) return secretOfLogin(match).map((value) => ({ kind, value }));
    return match.length < MIN_SECRET_LENGTH || isPlaceholder(match) ? [] : [{ kind, value: match }];
  });
  return [...new Map(found.map((secret) => [secret.value, secret])).values()];
}
