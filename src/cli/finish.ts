import { commitAll } from '../actions/commit/commit';
import { finishJob, planFinish } from '../actions/job/finish';
import { atTerminal, confirm, type Flags, saysYes, trustedWorkspace } from './confirm';
import { say } from './print';

export async function finish(flags: Flags & { push?: boolean; commit?: boolean }): Promise<number> {
  const workspace = await trustedWorkspace(flags);
  if (flags.commit && (await planFinish(workspace)).canCommit) await commitAll(workspace);
  const finishing = await planFinish(workspace);
  say(finishing.pullRequest);
  await confirm(
    [
      ...finishing.warnings,
      ...(finishing.canCommit ? ['With --commit it is committed first.'] : []),
      'This moves the job to .brigade/archive/.',
    ].join(' '),
    'Finish the job?',
    flags,
  );
  // --yes alone never pushes.
  const asks = finishing.push && !flags.push && !flags.yes && atTerminal();
  const pushing = asks
    ? await saysYes(`Push ${finishing.push?.branch} to ${finishing.push?.remote}?`)
    : (flags.push ?? false);
  say((await finishJob(workspace, finishing, pushing)).said);
  return 0;
}
