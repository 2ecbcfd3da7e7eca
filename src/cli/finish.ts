import { loadJob } from '../actions/base/job-view';
import { finishJob, ProofFailed, proveIfDue, refuseIfCannotPush } from '../actions/job/finish';
import { planFinish } from '../actions/job/plan-finish';
import { proofWords } from '../model/display/check-summary';
import { correctionWords, namesOf, recordWords } from '../model/display/finish';
import { listed, oneLine } from '../model/display/format';
import { canCommitAny, type FinishPlan, type PushTarget } from '../model/finish';
import { Refusal } from '../model/refusal';
import { pullRequestPage } from '../text/pull-request';
import { atTerminal, confirm, type Flags, saysYes, trusted, withConsent } from './confirm';
import { isInFolderOf, pickJob } from './pick-job';
import { say } from './print';

export interface FinishFlags extends Flags {
  commit?: boolean;
  push?: boolean;
  pr?: boolean;
  keepRecord?: boolean;
}

export function finish(flags: FinishFlags): Promise<number> {
  return askAndFinish(flags).catch((error: unknown) => {
    if (!(error instanceof ProofFailed)) throw error;
    throw new Refusal(
      `${error.message} "brigade status" shows the next step; finishing again overrules this.`,
    );
  });
}

async function askAndFinish(flags: FinishFlags): Promise<number> {
  const workspace = await trusted(pickJob(flags), flags);
  const isInFolder = isInFolderOf(workspace);
  await proveIfDue(workspace);
  const plan = await planFinish(workspace);
  const pullRequest = flags.pr ?? false;
  let [commit, push] = [pullRequest || Boolean(flags.commit), pullRequest || Boolean(flags.push)];
  const keepRecord = flags.keepRecord ?? plan.tracksRecord;
  if (push && refuseIfCannotPush(plan, commit).isNew && !pullRequest)
    throw new Refusal(
      'Brigade never pushes the default branch. Switch to another, or let --pr make one.',
      'setup',
    );

  if (!flags.yes) say(pullRequestPage(plan.pullRequest));
  const listsCorrections = commit;
  const statement = [
    ...plan.warnings,
    ...plan.leftBehind,
    proofWords(loadJob(workspace).state),
    looseWords(plan, commit),
    commit && correctionWords(plan),
    push && plan.push && pushWords(plan.push),
    recordWords(plan, keepRecord),
  ];
  await confirm(statement.filter(Boolean).join(' '), 'Finish the job?', flags);
  // --yes alone never pushes.
  const mayAsk = !push && !flags.yes && atTerminal() && plan.loose.every(({ subject }) => subject !== null);
  if (mayAsk && plan.push && !plan.pushObstacle && !plan.push.isNew) {
    const first = plan.loose.length > 0 ? `Commit ${namesOf(plan.loose)}, and push` : 'Push';
    push = await saysYes(`${first} ${plan.push.branch} to ${plan.push.remote}?`);
    commit ||= push;
  }

  const { text, done, left, link, file, hasFailed } = await withConsent(flags, (agreed) =>
    finishJob(workspace, {
      commitMine: listsCorrections && plan.corrected.length > 0,
      ...agreed,
      plan,
      commit,
      push,
      pullRequest,
      keepRecord,
      isInFolder,
    }),
  );
  if (flags.yes) say([pullRequestPage(text), ...plan.warnings].join('\n'));
  say([...done, `The pull request text is in ${file}.`, ...left, link?.url].filter(Boolean).join('\n'));
  return hasFailed ? 1 : 0;
}

function pushWords({ branch, isNew, remote, commits }: PushTarget): string {
  const subjects = listed(
    commits.map((subject) => `"${oneLine(subject, 72)}"`),
    10,
  );
  return `${branch}${isNew ? ', a new branch,' : ''} is pushed to ${remote}${subjects && `, with the commits ${subjects}`}.`;
}

function looseWords(plan: FinishPlan, commit: boolean): string {
  if (plan.loose.length === 0) return '';
  const next = !canCommitAny(plan)
    ? ''
    : commit
      ? ' Finish commits that first.'
      : ' With --commit it is committed first.';
  return `Not committed: ${namesOf(plan.loose)}.${next}`;
}
