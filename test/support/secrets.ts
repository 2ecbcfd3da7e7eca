// Made-up secrets, built as the tests run so that no scanner finds one in this repository.
import { createHash } from 'node:crypto';

/** Letters and digits that look random. The same length and seed give the same text. */
export const generated = (length, seed = '') =>
  createHash('sha512').update(`${length} ${seed}`).digest('base64').replace(/\W/g, '').slice(0, length);

export const githubToken = (seed = '') => ['ghp', generated(36, seed)].join('_');

export const loginUrl = (user, password, host) =>
  ['postgres:/', `${user}:${password}@${host}`, 'shop'].join('/');
