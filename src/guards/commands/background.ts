// Recognises tool calls that go on after they have returned.
import { forEachChild, type SyntaxNode } from 'unbash';
import { parseShell } from './syntax';

const DETACHES = /^(nohup|setsid|disown|Start-Job|Start-Process|Monitor)$/;

/** Whether a shell command, judging by its text and the tool's result, may have left something running. */
export function leavesSomethingRunning(command: string, result: string): boolean {
  if (/"(backgroundT|t)askId":/.test(result)) return true;
  try {
    return startsInBackground(parseShell(command).script);
  } catch {
    // Nesting too deep for the stack.
    return true;
  }
}

function startsInBackground(node: SyntaxNode): boolean {
  let found =
    (node.type === 'Statement' && node.background === true) ||
    (node.type === 'Command' && DETACHES.test(node.name?.text ?? ''));
  forEachChild(node, (child) => void (found ||= startsInBackground(child)));
  return found;
}
