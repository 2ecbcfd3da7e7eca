import { classify } from '../../agents/claude/api-failures';
import { readStreamLine } from '../../agents/claude/stream';
import { endTree } from '../../io/process/end-process';
import { runInTerminal, type Running, runPiped } from '../../io/process/run-program';
import type { Workspace } from '../../io/workspace';
import { oneLine } from '../../model/display/format';
import type { EventBody } from '../../model/events';
import { update } from '../../model/update';
import { POLICIES } from '../../rules/retry-policy';
import type { Launch } from '../session/open-session';
import { type Ending, noteSession, sessionOf, spawnSession } from '../session/spawn-session';

/** A finished worker that has left a server running would never exit by itself. */
const EXIT_GRACE_MS = 3000;

const UNGUARDED =
  "Brigade's hooks did not report in, so it was stopped before it could work unguarded. Check that Claude Code's managed settings allow hooks.";

export async function runClaude(workspace: Workspace, launch: Launch): Promise<Ending> {
  const { session, command } = launch;
  const note = (event: EventBody): void => noteSession(workspace, launch, event);
  const asked = command.args[command.args.indexOf('--permission-mode') + 1];
  const ending: Ending = { reason: '' };
  let running: Running | undefined;
  let grace: NodeJS.Timeout | undefined;
  let failed: EventBody | undefined;
  let retried = 0;
  const end = (): void => void (running && endTree(running.proc));
  const onLine = (line: string): void => {
    const event = readStreamLine(line);
    switch (event.kind) {
      case 'ready':
        if (event.permissionMode !== asked)
          note({
            type: 'noted',
            session,
            text: `It runs in ${event.permissionMode} permission mode, not ${asked}.`,
          });
        if (sessionOf(workspace, launch)?.guarded) break;
        update(ending, { reason: UNGUARDED, cause: 'unguarded' });
        end();
        break;
      case 'retrying': {
        const failure = classify(event.error);
        retried = event.attempt;
        note({
          type: 'noted',
          session,
          text: `${POLICIES[failure.kind].says.split('. ')[0]?.replace(/\.$/, '')}. Claude Code is trying again.`,
        });
        // It would go on for three minutes. One more try allows for a login that was just renewed.
        if (failure.kind !== 'auth' || retried < 2) break;
        failed = { type: 'paused', session, message: '', failure };
        end();
        break;
      }
      case 'api-error':
        failed = {
          type: 'paused',
          session,
          message: event.error.message,
          failure: { ...classify(event.error), retried },
        };
        break;
      case 'switched':
        note({ type: 'noted', session, text: oneLine(event.text) });
        break;
      case 'usage':
        note({ type: 'usage', usage: event.usage });
        break;
      case 'result':
        if (event.cost) note({ type: 'spent', session, cost: event.cost });
        if (event.overBudget) update(ending, { reason: POLICIES.budget.says, cause: 'budget' });
        ending.reason ||= event.failure ?? '';
        if (event.failure === null) failed = undefined;
        if (event.failure !== null || sessionOf(workspace, launch)?.phase === 'idle')
          grace ??= setTimeout(end, EXIT_GRACE_MS);
        break;
      case 'other':
        break;
    }
  };
  await spawnSession(workspace, launch, () => {
    running = launch.mode === 'headless' ? runPiped(command, onLine) : runInTerminal(command);
    return running.proc.pid;
  });
  const stderr = await running?.ended;
  clearTimeout(grace);
  // The stream knows more of a failure than the hook that has already reported it.
  if (failed) note(failed);
  return { ...ending, reason: ending.reason || (stderr ? `Claude Code ended: ${oneLine(stderr, 400)}` : '') };
}
