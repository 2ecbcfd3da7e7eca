import * as vscode from 'vscode';
import { commitAll } from '../../actions/commit/commit-all';
import { type Finishing, finishJob, planFinish } from '../../actions/job/finish';
import { Project } from '../project';
import { withConsent } from './dialogs';

const COMMIT_FIRST = 'Commit and finish';

export async function finishInEditor(project: Project): Promise<string | undefined> {
  const finishing = await planFinish(project.view);
  const { push, warnings, uncommitted, canCommit } = finishing;
  // A push is offered only if it would send all of the work.
  const pushing =
    push &&
    (!uncommitted || canCommit) &&
    `${uncommitted ? 'Commit, finish' : 'Finish'} and push to ${push.remote}`;
  const detail = [
    ...warnings,
    'Brigade drafts the pull request text and moves the job to .brigade/archive/.',
    pushing ? `${push.branch} is pushed only if you choose that.` : '',
  ];
  const choice = await vscode.window.showWarningMessage(
    'Finish this job?',
    { modal: true, detail: detail.join(' ').trim() },
    ...(canCommit ? [COMMIT_FIRST] : []),
    'Finish',
    ...(pushing ? [pushing] : []),
  );
  if (!choice) return undefined;
  if (canCommit && choice !== 'Finish') {
    if ((await withConsent(project, (agreed) => commitAll(project.view, agreed))) === null) return undefined;
    // Now there is a commit to prove.
    await planFinish(project.view);
  }
  const { file, said } = await (choice === pushing
    ? finishAndPush(project, push)
    : finishJob(project.view, null));
  await vscode.window.showTextDocument(project.uriOf(file), {
    preview: false,
    viewColumn: vscode.ViewColumn.Beside,
  });
  return said;
}

/** Finishes the job and pushes it. The push can be cancelled, since a remote may never answer. */
function finishAndPush(project: Project, push: Finishing['push']): Thenable<{ file: string; said: string }> {
  const title = `Pushing ${push?.branch}`;
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_, token) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => stop.abort());
      return finishJob(project.view, push, stop.signal);
    },
  );
}
