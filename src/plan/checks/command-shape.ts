// Guesses whether a piece of text is a shell command. must-pass-phrases.ts judges the words around it.

const names = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Programs that check something when run with no arguments. */
const CHECKERS = names(`make pytest tox nox mypy pyright flake8 pylint jest vitest mocha ava tsc eslint rspec
  rubocop rake phpunit pest phpstan psalm ctest ninja msbuild tflint actionlint swiftlint staticcheck
  govulncheck svelte-check vue-tsc invoke-pester busted prove behave`);

const PROGRAMS =
  names(`npm npx pnpm pnpx yarn bun bunx deno node tsx ts-node turbo nx lerna ng vite next astro
  playwright cypress prettier biome stylelint markdownlint markdownlint-cli2 prisma python py pip uv uvx
  poetry pipenv pdm hatch conda ruff black isort coverage alembic django-admin pre-commit mkdocs sphinx-build
  dbt sqlfluff go gofmt golangci-lint cargo rustc rustfmt wasm-pack java javac mvn gradle gradlew mvnw ant sbt
  scala kotlinc lein clojure clj dotnet pwsh powershell ruby bundle rails php composer perl mix elixir rebar3
  gleam swift xcodebuild flutter dart cmake meson bazel bazelisk buck2 gcc g++ cc clang clang++ clang-format
  clang-tidy zig nim nimble cabal stack ghc dune opam julia rscript lua luacheck crystal just task mage mise
  nix docker docker-compose podman kubectl helm kustomize terraform tofu terragrunt pulumi ansible-playbook
  ansible-lint cdk buf protoc forge hugo jekyll vale yamllint shellcheck hadolint bats latexmk psql sqlite3
  bash sh zsh cd env timeout xvfb-run git grep rg diff cmp test curl jq find ls cat wc echo`);

const SUBCOMMANDS =
  names(`test run exec build check lint vet fmt format clippy verify validate typecheck compile
  analyze bench ci install clean all package compose manage plan doc docs spec workspace nextest`);
/** Words that are followed by a script or target name of the project's choosing. */
const RUNNERS = names('run exec npx bunx make just task rake yarn pnpm');
const SCRIPT = /\.(?:sh|bash|ps1|bat|cmd|exe)$/i;
const PROSE = /^(?:the|a|an|is|are|was|sure|that|to|of|has|have|must|should|not|be)$/i;

/**
 * How much a text looks like a command. `sure`: a known program or a script, with arguments. `likely`: a
 * checker or script alone, which may be only a mention. `possible`: an unknown word with arguments.
 */
export type Shape = 'sure' | 'likely' | 'possible' | null;

export function shapeOf(text: string): Shape {
  const { program, args } = split(text);
  if (!/^(?:[\w.~$][\w.:/\\+@${}-]*|\[\[?)$/.test(program) || hasPlaceholder(text)) return null;
  if (/^(?:[=:<>!+*-]=?|=>|->|===|!==)$/.test(args[0] ?? '') || program.endsWith(':')) return null;
  if (args.length > 1 && PROSE.test(args[0] ?? '') && /^\p{L}/u.test(args[1] ?? '')) return null;
  const name = nameOf(program);
  const script =
    SCRIPT.test(program) ||
    (/^\.{1,2}[/\\]|(?:^|[/\\])(?:\.?bin|scripts?)[/\\]/.test(program) &&
      /[/\\][\w-]+$|^\.[/\\].*\.(?:py|rb|pl)$/.test(program));
  const known = (CHECKERS.has(name) || PROGRAMS.has(name)) && /^(?:[^A-Z]|Rscript|Invoke-)/.test(program);
  if (args.length === 0) return script || (CHECKERS.has(program.toLowerCase()) && known) ? 'likely' : null;
  if (name === 'test' && !args.some((word) => /^(?:-\w+|!?=)$/.test(word))) return null;
  if (known || script || program.startsWith('[')) return 'sure';
  const code =
    /^(?:import|from|def|class|fn|func|function|const|let|var|return|new|async|await|pub|type|interface|select|impl|use)$/;
  const word = /^(?:[a-z][a-z\d_-]*|[A-Z][a-z]+-[A-Z]\w+|.*\/.*)$/.test(program) && !code.test(program);
  return word && !/^[\w.]+\(/.test(args[0] ?? '') ? 'possible' : null;
}

/**
 * Whether text outside backticks is a command. Nothing marks its end, so every word must look like part of
 * it.
 */
export function isBareCommand(text: string): boolean {
  const shape = shapeOf(text);
  if (shape !== 'sure' && shape !== 'likely') return false;
  const { program, args } = split(text.replace(/"[^"]*"|'[^']*'/g, '-'));
  return args.every((word, index) => {
    const previous = args[index - 1] ?? program;
    if (/^\(|[,:;)]$/.test(word) || PROSE.test(word)) return false;
    if (!/^\p{L}+$/u.test(word) || SUBCOMMANDS.has(word) || CHECKERS.has(word) || PROGRAMS.has(word))
      return true;
    return (
      /^-\S|^(?:cd|&&)$|\.py$/.test(previous) ||
      (RUNNERS.has(previous) && index === args.length - 1 && !word.endsWith('s'))
    );
  });
}

function split(text: string): { program: string; args: string[] } {
  const command = text
    .replace(/^[!(] ?/, '')
    .replace(/^(?:[A-Za-z_]\w*=(?:"[^"]*"|'[^']*'|[^\s"']*) +){1,20}/, '');
  const [program = '', ...args] = command.trim().split(/\s+/, 200);
  return { program, args };
}

function nameOf(program: string): string {
  const name = program.slice(Math.max(program.lastIndexOf('/'), program.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/^(python|pip)[\d.]+$/, '$1');
}

/** Whether a command has a placeholder for the reader to fill in, such as `<file>` or `...`. */
export function hasPlaceholder(text: string): boolean {
  return /(?<![<\w])<[a-z][\w -]{0,40}(?<! )>|(?:^|\s)(?:\.\.\.|…)(?:\s|$)/i.test(
    text.replace(/"[^"]*"|'[^']*'/g, ''),
  );
}

/** Whether a command runs until it is stopped, as a dev server or a watcher does. */
export function neverEnds(command: string): boolean {
  if (/\btest\b/.test(command)) return /\bwatch\b/.test(command);
  return /(?:\s|:)(?:dev|start|serve|server|runserver|(?:--)?watch)(?:\s|$)|\bcompose up$/.test(command);
}

/** Whether a command only displays something, as `cat` does. Such a command verifies nothing. */
export function onlyShows(command: string): boolean {
  return /^(?:echo|cat|ls|wc|find|git (?:status|log|show|diff))\b(?!.*(?:[|&]|--check|--exit-code|--quiet))/.test(
    command,
  );
}

/** Whether a command ends in grep or rg, and so exits with 1 when it finds nothing. */
export function isSearch(command: string): boolean {
  return (
    !command.startsWith('!') &&
    /(?:^|[|&] ?)(?:git )?(?:e?grep|rg) (?:"[^"]*"|'[^']*'|[^|&"'])*$/.test(command.slice(-500))
  );
}
