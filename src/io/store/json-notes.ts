import { join } from 'node:path';
import { jsonIn } from '../../model/json';
import { namesIn, readText } from '../files';

/** What the `.json` files of a folder hold, other than the file `except`. One that cannot be read is left out. */
export function jsonNotesIn<T>(folder: string, except?: string): T[] {
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter((file) => file.endsWith('.json') && file !== except)
    .flatMap((file) => jsonIn<T>(readText(file) ?? '') ?? []);
}
