// Finds the secret part of a URL such as `postgres://user:password@host/db`.
import { isPlaceholder, isWords } from './ordinary-values';
import { MIN_SECRET_LENGTH } from './redact';

const LOGIN = /^[\w+:]+:\/\/([^:/@\s]*):([^/\s]+)@([\w.-]*)/;
const NOT_A_REAL_HOST =
  /^[^.]*$|^127\.|^0\.0\.0\.0$|(^|\.)(example|test|invalid|local|localhost)(\.|$)|\.docker\./;

export const hasLogin = (url: string): boolean => LOGIN.test(url);

/**
 * The password, with its surroundings where it is too plain to search for alone. None for a made-up login.
 */
export function secretOfLogin(url: string): string[] {
  const [, user = '', password = '', host = ''] = LOGIN.exec(url) ?? [];
  if (isPlaceholder(password) || password === user) return [];
  const isWord = isWords(password, 2);
  if (isWord && NOT_A_REAL_HOST.test(host)) return [];
  return [isWord || password.length < MIN_SECRET_LENGTH ? `${user}:${password}@${host}` : password];
}
