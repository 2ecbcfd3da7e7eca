import { posix } from 'node:path';
import * as vscode from 'vscode';
import { wordsForPath, wordsForText } from '../../actions/job/dropped-file';
import { type Dropped, refuseIfHuge } from '../../model/dropped-file';
import type { FromPage, Reply } from '../../model/protocol';
import { messageOf, Refusal } from '../../model/refusal';
import type { Page } from './pages';

type Drop = Extract<FromPage, { type: 'drop' }>;

/** Tells the page what to put in the box that a file was dropped on. */
export function answerDrop(page: Page, drop: Drop): void {
  let dropped: Dropped;
  try {
    dropped = { text: wordsFor(page.project.view.root, drop) };
  } catch (error) {
    dropped = { refusal: messageOf(error) };
  }
  void page.panel.webview.postMessage({ request: drop.request, dropped } satisfies Reply);
}

function wordsFor(root: string, { file, room }: Drop): string {
  if ('text' in file) return wordsForText(root, file.name, file.text, room);
  const uri = vscode.Uri.parse(file.uri);
  // The page runs on the client, which knows a remote host's files by another scheme.
  if (uri.scheme === 'file') return wordsForPath(root, uri.fsPath, room);
  if (uri.scheme === 'vscode-remote') return wordsForPath(root, vscode.Uri.file(uri.path).fsPath, room);
  // Such as the tab of a file that was never saved.
  const text = vscode.workspace.textDocuments
    .find((each) => each.uri.toString() === uri.toString())
    ?.getText();
  if (!text?.trim()) throw new Refusal('Only a text file can be dropped here.');
  const name = posix.basename(uri.path);
  refuseIfHuge(name, text.length);
  return wordsForText(root, name, text, room);
}
