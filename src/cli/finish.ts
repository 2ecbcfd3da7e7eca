import { commitAll } from '../actions/commit/commit-all';
import { type Finishing, finishJob, planFinish, refuseIfCannotPush } from '../actions/job/finish';
import { atTerminal, confirm, type Flags, saysYes, trustedWorkspace, withConsent } from './confirm';
import { say } from './print';

export async function finish(flags: Flags & { push?: boolean; commit?: boolean }): Promise<number> {
  const workspace = await trustedWorkspace(flags);
  const commitAndPlan = async (): Promise<Finishing> => {
    await withConsent(flags, (agreed) => commitAll(workspace, agreed));
    return planFinish(workspace);
  };
  let finishing = await planFinish(workspace);
  if (flags.commit && finishing.canCommit) finishing = await commitAndPlan();
  if (flags.push) refuseIfCannotPush(finishing);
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
  const { push, uncommitted, canCommit } = finishing;
  const asks = push && (!uncommitted || canCommit) && !flags.push && !flags.yes && atTerminal();
  const question = `${uncommitted ? `Commit ${uncommitted}, and push` : 'Push'} ${push?.branch} to ${push?.remote}?`;
  const pushing = asks ? await saysYes(question) : flags.push;
  if (pushing && uncommitted) await commitAndPlan();
  say((await finishJob(workspace, pushing ? push : null)).said);
  return 0;
}
