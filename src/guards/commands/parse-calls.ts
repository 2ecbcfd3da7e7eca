// Turns a shell command into the list of programs that it would start, looking inside wrappers and scripts.
import { type Assignment, type Command, type For, forEachChild, type SyntaxNode } from 'unbash';
import { isInWordList, type Call, type CommandRules, programOf } from './call';
import { searchesProcesses } from './kill';
import { leadingOptions } from './options';
import { packageRun, type ScriptRun } from './package-scripts';
import { afterCd } from './resolve-paths';
import { parseShell, quoted, unreadPart, valueOf, variableIn, wordsOf } from './syntax';
import { unwrap } from './wrappers';

const MAX_DEPTH = 24;
const MAX_UNROLLED_VALUES = 12;
const MAX_VARIABLE_LENGTH = 256;

/** What the commands in one shell share. A subshell gets a copy, so that its `cd` ends with it. */
interface Shell {
  source: string;
  folder: string;
  depth: number;
  contained: boolean;
  /** The shell's own standard input, which its commands inherit. */
  input: string;
  /** The package scripts that led here, outermost first. */
  scripts: string[];
  /** How the result of a process search reaches the commands: `piped` as input, or `given` as arguments. */
  search: 'piped' | 'given' | null;
}

/** Every program that a command would start, in order, as far as its text tells. */
export function callsIn(command: string, rules: CommandRules): Call[] {
  const reader = new CallCollector(rules, command.length * 4 + 200_000);
  reader.read(command, {
    source: '',
    folder: '',
    depth: 0,
    contained: false,
    input: '',
    scripts: [],
    search: null,
  });
  return reader.calls;
}

class CallCollector {
  readonly calls: Call[] = [];
  private readonly variables = new Map<string, string>();
  /** Variables that hold the result of a search for processes. */
  private readonly searchResults = new Set<string>();
  /** Counts process searches and uses of their results. A node during which it rises depends on a search. */
  private searches = 0;
  private loops = 0;

  /** `allowance` limits the total characters parsed, since `eval` and scripts can multiply a text. */
  constructor(
    private readonly rules: CommandRules,
    private allowance: number,
  ) {}

  read(text: string, outer: Shell): void {
    const shell = { ...outer, depth: outer.depth + 1 };
    for (let rest = text; rest !== '' && shell.depth < MAX_DEPTH && this.afford(rest.length);) {
      try {
        const parsed = parseShell(rest);
        shell.source = parsed.source;
        this.visit(parsed.script, shell);
        rest = unreadPart(parsed);
      } catch {
        // Nesting too deep for the stack. What was read until then is still judged.
        return;
      }
    }
  }

  private afford(length: number): boolean {
    if (length > this.allowance) return false;
    this.allowance -= length;
    return true;
  }

  private visit(node: SyntaxNode, shell: Shell): void {
    const before = this.searches;
    const fedBySearch = (): Shell => (this.searches > before ? { ...shell, search: 'piped' } : shell);
    switch (node.type) {
      case 'Command':
        this.command(node, shell, this.afford(shell.input.length) ? shell.input : '');
        return;
      case 'Pipeline': {
        let input = '';
        for (const stage of node.commands) {
          const printed = stage.type === 'Command' ? this.command(stage, fedBySearch(), input) : '';
          if (stage.type !== 'Command') this.visit(stage, fedBySearch());
          input = printed;
        }
        return;
      }
      case 'Redirected':
        for (const redirect of node.redirects) this.visit(redirect, shell);
        return this.visit(node.command, fedBySearch());
      case 'For':
        return this.loop(node, shell);
      case 'Assignment':
        forEachChild(node, (child) => this.visit(child, shell));
        return this.set(node.name, this.assigned(node), this.searches > before);
      case 'SimpleExpansion':
      case 'ParameterExpansion':
        if (this.searchResults.has(variableIn(node) ?? '')) this.searches++;
        return forEachChild(node, (child) => this.visit(child, shell));
      case 'CommandExpansion':
      case 'ProcessSubstitution':
        if (node.script) {
          this.visit(node.script, { ...shell, source: node.script.source ?? shell.source });
        }
        return;
      case 'Subshell':
      case 'Function':
        return this.visit(node.body, { ...shell });
      default:
        forEachChild(node, (child) => this.visit(child, shell));
    }
  }

  /** A short loop is read once for each value, so that `git restore "$f"` is judged on the files it names. */
  private loop({ name, wordlist = [], body }: For, shell: Shell): void {
    const before = this.searches;
    for (const word of wordlist) this.visit(word, shell);
    const searched = this.searches > before;
    const values = wordlist.flatMap((word) => wordsOf(word, this.variables));
    // Only the outermost loop is unrolled, since nested loops would multiply the work.
    const isShort = this.loops++ === 0 && values.length > 0 && values.length <= MAX_UNROLLED_VALUES;
    for (const value of isShort ? values : [null]) {
      this.set(name.value, value, searched);
      this.visit(body, shell);
    }
    this.loops--;
  }

  private assigned({ value, append }: Assignment): string | null {
    return value.type === 'Word' && !append ? valueOf(value, this.variables) : null;
  }

  private set(name: string, value: string | null, searched: boolean): void {
    if (value === null || value.length > MAX_VARIABLE_LENGTH) this.variables.delete(name);
    else this.variables.set(name, value);
    if (searched) this.searchResults.add(name);
    else this.searchResults.delete(name);
  }

  /** Records the calls of a simple command. Returns its output if the text shows it, as for `echo`. */
  private command(node: Command, shell: Shell, piped: string): string {
    const before = this.searches;
    forEachChild(node, (child) => this.visit(child, shell));
    if (!node.name) return '';
    const words = [node.name, ...node.args].flatMap((word) =>
      word.type === 'Word' ? wordsOf(word, this.variables) : [word.text],
    );
    let input = piped;
    for (const redirect of node.redirects) {
      if (redirect.type === 'HereDoc') input = redirect.body.text;
      if (redirect.type === 'HereString' && redirect.target) input = valueOf(redirect.target, this.variables);
    }
    const text = shell.source.slice(node.pos, node.end);
    const [program = '', ...args] = words;
    const searched = this.searches > before;
    if (isInWordList(program, 'cd pushd'))
      shell.folder = afterCd(shell.folder, leadingOptions(args).operands[0] ?? '~');
    if (program === 'popd' || (program === 'cd' && args[0] === '-')) shell.folder = '';
    if (isInWordList(program, 'read mapfile readarray')) {
      for (const name of args) this.set(name, null, searched || shell.search !== null);
    }
    this.start(words, text, input, searched ? { ...shell, search: 'given' } : shell);
    if (isInWordList(program, 'echo printf'))
      return leadingOptions(args).operands.join(' ').replaceAll('\\n', '\n');
    return isInWordList(program, 'cat tee') ? input : '';
  }

  private start([name, ...args]: string[], text: string, input: string, shell: Shell): void {
    if (name === undefined || shell.depth >= MAX_DEPTH) return;
    const program = programOf(name);
    const call: Call = {
      program,
      args,
      text,
      input,
      folder: shell.folder,
      searched: shell.search === 'given' || (shell.search === 'piped' && program === 'stop-process'),
      contained: shell.contained,
      script: shell.scripts.at(-1) ?? null,
    };
    const inner = packageRun(call) ?? unwrap(call);
    if (!inner) {
      if (searchesProcesses(call)) this.searches++;
      this.calls.push(call);
    } else if ('names' in inner) {
      for (const script of inner.names) this.runScript(script, inner, call, shell);
    } else {
      // Record `find` itself too: its own arguments decide what its `-exec` deletes.
      if (program === 'find') this.calls.push(call);
      const within: Shell = {
        ...shell,
        depth: shell.depth + 1,
        folder: inner.folder ? afterCd(shell.folder, inner.folder) : shell.folder,
        input: inner.runs === input ? '' : input,
        contained: shell.contained || inner.contained === true,
        search: inner.fed && shell.search ? 'given' : shell.search,
      };
      if (typeof inner.runs === 'string') this.read(inner.runs, within);
      else this.start(inner.runs, text, input, within);
    }
  }

  /** The body of a package script. Errors are ignored, so that the rest of the command is still judged. */
  private script(name: string): string | undefined {
    try {
      const body: unknown = this.rules.script(name);
      return typeof body === 'string' ? body : undefined;
    } catch {
      return undefined;
    }
  }

  private runScript(name: string, run: ScriptRun, call: Call, shell: Shell): void {
    if (shell.scripts.includes(name)) return;
    // A relative `cd` usually leads to another package, and an absolute one back to the project.
    const elsewhere = run.elsewhere || !/^([/$]|$)/.test(shell.folder);
    const body = elsewhere ? undefined : this.script(name);
    if (body === undefined) {
      this.calls.push({ ...call, program: 'npm', args: ['run', name, ...run.args] });
      if (run.orProgram)
        this.start([name, ...run.args], call.text, call.input, { ...shell, depth: shell.depth + 1 });
    }
    if (elsewhere) return;
    for (const step of [`pre${name}`, name, `post${name}`]) {
      const text = step === name ? body && [body, ...run.args.map(quoted)].join(' ') : this.script(step);
      if (text) this.read(text, { ...shell, scripts: [...shell.scripts, step] });
    }
  }
}
