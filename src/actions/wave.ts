import type { CheckRun } from '../model/events';
import { WHOLE_JOB } from '../model/queries';
import { Refusal } from '../model/refusal';
import type { Wave } from '../model/state';
import { procOf } from '../repo/process';
import type { Workspace } from '../repo/workspace';
import { checksOf } from '../run/prompts';
import { runCommand } from './checks';
import { exclusive } from './exclusive';
import { deskAt, record, taskIn, type View } from './view';

export function waveIn(view: View, number: number | undefined): Wave {
  const wave = view.state.waves.find((wave) => wave.number === number);
  if (!wave) throw new Refusal(`The job has no wave ${number}.`, 'setup');
  return wave;
}

/** Whichever piece of a wave lands last runs the wave's checks together. */
export async function afterLanding(workspace: Workspace, id: string): Promise<void> {
  const desk = deskAt(workspace);
  const wave = desk.state.waves.find(({ number }) => number === taskIn(desk, id).wave);
  if (wave?.together === 'due') await checkWave(workspace, wave.number, 'if-due');
}

export async function checkWave(
  workspace: Workspace,
  number: number | undefined,
  when: 'now' | 'if-due' = 'now',
): Promise<void> {
  const claimed = await exclusive(workspace, (desk) => {
    const whole = desk.job.kind === 'unsplit' && number === WHOLE_JOB;
    const wave = whole ? { number, together: null, pieces: [] } : waveIn(desk, number);
    // A check that a person overruled would only fail again.
    const commands = checksOf(
      whole ? desk.job.reviews : wave.pieces.filter(({ status }) => status !== 'accepted'),
    );
    if (whole && commands.length === 0)
      throw new Refusal("The job's review prompt names no check, so nothing can verify it.");
    if (when === 'if-due' ? wave.together !== 'due' : wave.together === 'checking') return null;
    record(desk, { type: 'wave-checking', wave: wave.number, proc: procOf(process.pid) });
    return { desk, wave, commands };
  });
  if (!claimed) return;
  const { desk, wave, commands } = claimed;
  const where = {
    cwd: desk.root,
    task: `wave-${wave.number}`,
    timeoutSeconds: desk.config.checkTimeoutSeconds,
  };
  const checks: CheckRun[] = [];
  for (const command of commands) {
    checks.push(await runCommand(desk, command, where));
  }
  record(desk, { type: 'wave-checked', wave: wave.number, checks });
}
