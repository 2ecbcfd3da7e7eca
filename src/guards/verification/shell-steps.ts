// Lists the commands in a shell script, and works out whether a failure of each one fails the script.
import { forEachChild, type Statement, type SyntaxNode } from 'unbash';
import { isInWordList } from '../commands/call';
import { parseShell, wordsOf } from '../commands/syntax';
import { onlyShows } from './pipes';

export interface ShellStep {
  words: string[];
  /** Whether the script fails when this step does. */
  counts: boolean;
  /** True if the output is piped to a stage that gives the verdict, as in `cmd | grep -q ok`. */
  judged: boolean;
}

/** The simple commands that a shell text reaches, in order. */
export function shellSteps(text: string): ShellStep[] {
  const steps: ShellStep[] = [];
  let stopsOnError = /^#!.* -\w*e/.test(text);
  const pipesCount = /pipefail|pipestatus/i.test(text);
  // A script that ends with `exit $failures` is assumed to count every failure.
  const keepsScore = /^exit "?\$[\w{(]/m.test(text);
  const variables = new Map<string, string>();
  let source = text;
  const textOf = (node: SyntaxNode): string => source.slice(node.pos, node.end).trim();
  const neverFails = (node: SyntaxNode): boolean =>
    textOf(node)
      .replace(/"[^"]*"|'[^']*'|>&\d/g, '')
      .split(/[;\n{}()]|&&/)
      .every((part) => /^\s*($|(\S*\/)?true\b|:|echo\b|printf\b|(exit|return) 0)/.test(part));
  const exits = (node: SyntaxNode): boolean => node.type === 'Command' && node.name?.value === 'exit';

  function visitList(statements: readonly Statement[], counts: boolean): void {
    for (const [at, { command, background }] of statements.entries()) {
      const next = statements[at + 1];
      const isHeeded = !next || keepsScore || stopsOnError || /\$\?|PIPESTATUS|^exit;?$/.test(textOf(next));
      visit(command, background ? /\bwait\b/.test(text) : counts && isHeeded, false, counts);
      if (exits(command) || (command.type === 'AndOr' && command.commands.slice(0, 1).some(exits))) return;
    }
  }

  /** `mayExit` says whether an `exit 1` here would fail the script. */
  function visit(node: SyntaxNode, counts: boolean, judged: boolean, mayExit: boolean): void {
    if (node.type === 'Script' || node.type === 'CompoundList') return visitList(node.commands, counts);
    if (node.type === 'Command') {
      const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
        word.type === 'Word' ? wordsOf(word, variables) : [word.text],
      );
      const flag = words[0] === 'set' ? words.find((word) => /^[-+][a-z]*e[a-z]*$|^errexit$/.test(word)) : '';
      if (flag) stopsOnError = !flag.startsWith('+') && !words.includes('+o');
      steps.push({ words, counts: counts || exits(node), judged });
    } else if (node.type === 'TestCommand' || node.type === 'ArithmeticCommand') {
      steps.push({ words: ['[', ...textOf(node).split(/\s+/).slice(1, -1), ']'], counts, judged });
    } else if (node.type === 'AndOr') {
      for (const [at, command] of node.commands.entries()) {
        const handlerAt = node.operators.indexOf('||', at);
        const handler = handlerAt < 0 ? undefined : node.commands[handlerAt + 1];
        const isHandled = handler && node.commands.slice(handlerAt + 1).some((one) => !neverFails(one));
        const leadsToExit = /\bexit [^0]/.test(source.slice(command.end, node.end));
        visit(command, handler ? mayExit && isHandled === true : counts || leadsToExit, judged, mayExit);
        if (exits(command) && at === 0) break;
        if (at === 0 && node.operators[0] === '||' && neverFails(command)) break;
      }
    } else if (node.type === 'Pipeline') {
      const verdictAt = node.commands.findLastIndex((stage) => !onlyShows(stage));
      const isHidden = verdictAt < node.commands.length - 1 && !pipesCount;
      for (const [at, stage] of node.commands.entries()) {
        if (at <= Math.max(verdictAt, 0)) visit(stage, counts && !isHidden, at < verdictAt, mayExit);
      }
    } else if (node.type === 'If') {
      if (textOf(node.clause).replace(';', '') === 'false' && !node.else) return;
      const branches = [node.then, ...node.elif, ...(node.else ? [node.else] : [])];
      visit(node.clause, mayExit && !branches.every(neverFails), judged, mayExit);
      for (const branch of branches) visit(branch, mayExit, judged, mayExit);
    } else if (!isInWordList(node.type, 'Word Redirect HereDoc HereString')) {
      const within = isInWordList(node.type, 'Function For While Case') ? mayExit : counts;
      forEachChild(node, (child) => visit(child, within, judged, mayExit));
    }
  }

  try {
    const parsed = parseShell(text);
    source = parsed.source;
    visit(parsed.script, true, false, true);
  } catch {
    // Nesting too deep for the stack. What was read until then still counts.
  }
  return steps;
}
