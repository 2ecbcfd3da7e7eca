import { diagnose, isReady } from '../actions/setup/doctor';
import { HOOKS_CONSENT, installHooks, removeHooks } from '../actions/setup/hooks-plugin';
import { usersRoot } from '../io/workspace';
import { Refusal } from '../model/refusal';
import { confirm, type Flags, trusted } from './confirm';
import { workspaceHere, pickJob } from './pick-job';
import { paint, plain, printJson, say, show } from './print';

export async function trustHere(flags: Flags): Promise<number> {
  say(`${usersRoot(await trusted(workspaceHere(), flags))} is trusted.`);
  return 0;
}

export async function hooks(what: string, flags: Flags): Promise<number> {
  if (what !== 'install' && what !== 'remove')
    throw new Refusal('Say "hooks install" or "hooks remove".', 'setup');
  if (what === 'install') await confirm(HOOKS_CONSENT, 'Install the hooks?', flags);
  say(await (what === 'install' ? installHooks() : removeHooks()));
  return 0;
}

const COLOURS = { ok: 'green', optional: 'dim', warning: 'yellow', error: 'red' } as const;

export async function doctor(flags: Flags): Promise<number> {
  const findings = await diagnose(pickJob(flags, { takesLatest: true }));
  if (flags.json) printJson({ findings });
  else {
    show(
      findings.flatMap(({ name, level, text, fix }) => [
        `${paint(COLOURS[level], level.padEnd(9))}${name.padEnd(12)} ${plain(text)}`,
        ...(fix ? [plain(`${' '.repeat(22)}Fix: ${fix}`)] : []),
      ]),
    );
  }
  return isReady(findings) ? 0 : 1;
}
