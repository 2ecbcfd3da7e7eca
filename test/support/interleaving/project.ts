import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { jobFiles, piece, project } from '../job';

const numbered = (name, ending = '\n') =>
  Array.from({ length: 6 }, (_, at) => `base ${name} ${at}${ending}`).join('');

/** A project with CRLF, filtered, ignored and private files. In variant 1, the second piece follows the first. */
export async function awkwardProject(variant) {
  const part = (id, folder, wave) =>
    piece(id, { wave, owns: [`${folder}/`], checks: [`grep -q work-${id} ${folder}/check.txt`] });
  const pieces = [
    [part('01', 'a', 1)],
    [part('01', 'a', 1), part('02', 'a', 2)],
    [part('01', 'a', 1), part('02', 'b', 1)],
  ][variant];
  const names = ['check.txt', 'crlf.txt', 'filtered.conf', 'private.txt'];
  const paths = [
    ...names.flatMap((name) => [`a/${name}`, `b/${name}`]),
    'other.txt',
    'other-crlf.txt',
    'other.conf',
  ];
  const box = await project({
    files: {
      '.gitattributes': '* text=auto\n*.conf filter=local\n',
      '.gitignore': `.env\n*.sqlite3\n${variant === 2 ? '' : '.brigade/\n'}`,
      ...Object.fromEntries(
        paths.map((path) => [path, numbered(path, path.includes('crlf') ? '\r\n' : '\n')]),
      ),
      ...jobFiles(pieces),
    },
  });
  box.git('config', 'filter.local.clean', "sed '/^local /d'");
  box.git('switch', '-c', 'feature');
  for (const path of ['a/filtered.conf', 'other.conf'])
    box.write(path, `${box.read(path)}local user-password\n`);
  box.write('.env', 'user-env\n');
  box.write('db.sqlite3', 'user-rows\n\0\n');
  for (const [path, mode] of [
    ['a/private.txt', 0o600],
    ['b/private.txt', 0o640],
    ['other.conf', 0o600],
    ['.env', 0o600],
  ])
    chmodSync(join(box.dir, path), mode);
  return box;
}
