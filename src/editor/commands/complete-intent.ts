// Asks the person for whatever an intent still lacks: their words, a change, or a yes.
import * as vscode from 'vscode';
import { findTask, findWave } from '../../actions/base/job-view';
import { knownPaths } from '../../actions/base/known-paths';
import { proposedMessage } from '../../actions/commit/commit-facts';
import type { PlainVerb } from '../../actions/perform';
import { listed, oneLine } from '../../model/display/format';
import type { Intent } from '../../model/intent';
import type { PieceChange } from '../../model/job';
import type { Task } from '../../model/state';
import { taskName } from '../../model/task-id';
import { typedPaths } from '../../plan/typed-paths';
import { piecesToStart } from '../../rules/session-rules';
import { asText } from '../plain-text';
import { Project } from '../project';
import { askAboutDrop } from './ask-about-drop';
import { agrees, agreesToWorktrees, askList, askModel } from './dialogs';

type Complete = Intent & { verb: PlainVerb };

/** The intent with its missing parts filled in. Undefined if the person cancelled. */
export async function completeIntent(
  project: Project,
  intent: Intent & { verb: PlainVerb | `edit-${string}` },
): Promise<Complete | undefined> {
  const { view } = project;
  const { verb } = intent;
  const task = (): Task => findTask(view, intent.task);
  const name = (): string => taskName(task().id);
  const set = (change: PieceChange | undefined): Complete | undefined =>
    change && { ...intent, verb: 'set', change };
  const ifAgreed = (agreed: boolean): Complete | undefined => (agreed ? (intent as Complete) : undefined);
  switch (verb) {
    case 'answer':
    case 'add-defect': {
      const prompt =
        verb === 'answer'
          ? oneLine(task().note, 400)
          : `What is wrong at ${intent.paths?.[0]}:${intent.line}?`;
      const text =
        intent.text ?? (await vscode.window.showInputBox({ prompt: asText(prompt), ignoreFocusOut: true }));
      return text === undefined ? undefined : { ...intent, verb, text };
    }
    case 'tell':
    case 'reopen':
    case 'change': {
      const prompt =
        verb === 'change'
          ? 'What is to be added to the goal, or changed in it?'
          : `What do you want to tell ${name()}?`;
      const text = intent.text ?? (await vscode.window.showInputBox({ prompt, ignoreFocusOut: true }));
      return text === undefined ? undefined : { ...intent, verb, text };
    }
    case 'drop': {
      const drop = await askAboutDrop(view, task().id);
      return drop && { ...intent, verb, drop };
    }
    case 'edit-model':
      return set(await askModel(task()));
    case 'edit-owns': {
      const owns = await askList(`Files of ${name()}`, 'path or pattern', task().owns, {
        split: (typed) => typedPaths(typed, knownPaths(view, view.root)),
        hint: 'You can give several. Put a new name that has a space in backticks.',
      });
      return set(owns && { owns });
    }
    case 'edit-check': {
      const checks = await askList(`Check of ${name()}`, 'command', task().checks);
      return set(checks && { checks });
    }
    case 'edit-commit': {
      const [value, ...body] = (await proposedMessage(view, task().id)).split('\n');
      const subject = await vscode.window.showInputBox({
        title: `Commit message of ${name()}`,
        value,
        ignoreFocusOut: true,
      });
      return subject?.trim() ? { ...intent, verb: 'commit', text: [subject, ...body].join('\n') } : undefined;
    }
    case 'start-wave': {
      const ids = piecesToStart(view.state, findWave(view, intent.wave)).map(({ id }) => id);
      const question = `Start pieces ${listed(ids, 8)} side by side?`;
      return ifAgreed(!view.state.worktrees || (await agreesToWorktrees(project, question, 'Start wave')));
    }
    case 'undo': {
      const detail =
        'Its changes are taken out of your files, and it is ready to start again. Brigade keeps a copy.';
      return ifAgreed(
        await agrees(`Undo ${name()}?`, detail, task().role === 'fix' ? 'Undo fix' : 'Undo piece'),
      );
    }
    case 'accept': {
      const detail =
        'The job goes on as if it were done. It is recorded as accepted, and never shown as verified.';
      return ifAgreed(await agrees(`Accept ${name()} without a passing check?`, detail, 'Accept anyway'));
    }
    default:
      return { ...intent, verb };
  }
}
