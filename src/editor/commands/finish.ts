import * as vscode from 'vscode';
import { commitAll } from '../../actions/commit/commit';
import { type Finishing, finishJob, planFinish } from '../../actions/job/finish';
import { Project } from '../project';

const COMMIT_FIRST = 'Commit and finish';

export async function finishInEditor(project: Project): Promise<string | undefined> {
  const finishing = await planFinish(project.view);
  const { push, warnings } = finishing;
  const pushing = push && `Finish and push to ${push.remote}`;
  const detail = [
    ...warnings,
    'Brigade drafts the pull request text and moves the job to .brigade/archive/.',
    push ? `${push.branch} is pushed only if you choose that.` : '',
  ];
  const choice = await vscode.window.showWarningMessage(
    'Finish this job?',
    { modal: true, detail: detail.join(' ').trim() },
    ...(finishing.canCommit ? [COMMIT_FIRST] : []),
    'Finish',
    ...(pushing ? [pushing] : []),
  );
  if (!choice) return undefined;
  if (choice === COMMIT_FIRST) await commitAll(project.view);
  const final = choice === COMMIT_FIRST ? await planFinish(project.view) : finishing;
  const { file, said } = await (choice === pushing
    ? finishAndPush(project, final)
    : finishJob(project.view, final, false));
  await vscode.window.showTextDocument(project.uriOf(file), {
    preview: false,
    viewColumn: vscode.ViewColumn.Beside,
  });
  return said;
}

/** Finishes the job and pushes it. The push can be cancelled, since a remote may never answer. */
function finishAndPush(project: Project, finishing: Finishing): Thenable<{ file: string; said: string }> {
  const title = `Pushing ${finishing.push?.branch}`;
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_, token) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => stop.abort());
      return finishJob(project.view, finishing, true, stop.signal);
    },
  );
}
