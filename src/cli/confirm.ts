import { createInterface } from 'node:readline/promises';
import { isTrusted, trust } from '../io/store/trust';
import { usersRoot, type Workspace } from '../io/workspace';
import type { Agreed } from '../model/intent';
import { NotAllowed, Refusal } from '../model/refusal';
import { plain } from './print';

export interface Flags {
  yes?: boolean;
  json?: boolean;
  headless?: boolean;
  job?: string;
}

export const atTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** Goes on only with a yes, typed or given as `--yes`. */
export async function confirm(statement: string, question: string, flags: Flags): Promise<void> {
  if (flags.yes) return;
  if (!atTerminal()) throw new Refusal(`${statement} To agree, run this again with --yes.`, 'setup');
  if (!(await saysYes(`${statement}\n${question}`))) throw new Refusal('Nothing was done.', 'setup');
}

export const saysYes = async (question: string): Promise<boolean> =>
  /^y(es)?$/i.test(await typedAnswer(`${question} [y/N] `));

export async function typedAnswer(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(plain(question));
  terminal.close();
  return answer.trim();
}

export async function trusted(workspace: Workspace, flags: Flags): Promise<Workspace> {
  if (!isTrusted(workspace)) {
    const statement = `${usersRoot(workspace)} is not trusted yet. Brigade would run its checks, and Claude Code with its settings and hooks.`;
    await confirm(statement, 'Trust this folder?', flags);
    trust(workspace);
  }
  return workspace;
}

const QUESTIONS = { archive: 'Archive it?', move: 'Move it?', commitMine: 'Commit them?' };

/** Where something would be allowed if the person agreed, asks them and tries again. */
export async function withConsent<T>(flags: Flags, attempt: (agreed: Agreed) => Promise<T>): Promise<T> {
  try {
    return await attempt({});
  } catch (error) {
    if (!(error instanceof NotAllowed) || !error.offer) throw error;
    const { offer, message } = error;
    if (offer === 'isolate') throw new Refusal(`${message} Add --worktree.`);
    // --yes alone never takes out what the person has written.
    if (offer !== 'discardMine') await confirm(message, QUESTIONS[offer], flags);
    else if (!atTerminal()) throw new Refusal(`${message} To agree, run this again with --discard-mine.`);
    else await confirm(message, 'Take them out?', {});
    return attempt({ [offer]: true });
  }
}
