import { relative, resolve } from 'node:path';
import { look, refuseWithoutJob } from '../actions/view';
import { findWorkspace, isInside, realTarget, slashed, type Workspace } from '../actions/workspace';
import { outcomeOf } from '../model/outcome';
import { ownersOf } from '../model/paths';
import { count } from '../model/words';
import { isFinished } from '../run/next';
import { reportOf } from '../run/report';
import type { Flags } from './ask';
import { problemsJson, statusJson } from './json';
import { printJson, say, show } from './print';
import { problemLine, statusLines } from './status';

/** A path as typed, from wherever the user stands, as the workspace names it. */
export function inWorkspace({ root }: Workspace, typed: string): string {
  const file = resolve(realTarget(process.cwd()), typed.replaceAll('\\', '/'));
  const path = slashed(relative(root, isInside(root, file) ? file : realTarget(file)));
  return /[\\/]$/.test(typed) ? `${path}/` : path;
}

export function status(flags: Flags): number {
  const { state } = look(findWorkspace(process.cwd()));
  if (flags.json) printJson(statusJson(state));
  else show(statusLines(state));
  return 0;
}

export function lint(flags: Flags): number {
  const view = look(findWorkspace(process.cwd()));
  const [{ problems }, { pieces }] = [view.state, view.job];
  if (problems.length === 0) refuseWithoutJob(view);
  if (flags.json) printJson({ problems: problemsJson(problems) });
  else if (problems.length > 0) show(problems.map(problemLine));
  else
    say(
      view.job.kind === 'unsplit'
        ? 'No problems. The job was done in one session.'
        : `No problems in ${count(pieces.length, 'piece')}.`,
    );
  return problems.some(({ severity }) => severity === 'error') ? 1 : 0;
}

export function owner(paths: string[], flags: Flags): number {
  const view = look(findWorkspace(process.cwd()));
  refuseWithoutJob(view);
  const owners = paths.map((typed) => [typed, ownersOf(view.job.pieces, inWorkspace(view, typed))] as const);
  if (flags.json) printJson(Object.fromEntries(owners));
  else for (const [path, ids] of owners) say(`${path}\t${ids.join(', ') || 'no piece'}`);
  return 0;
}

export function report(flags: Flags): number {
  const view = look(findWorkspace(process.cwd()));
  if (!view.state.run) refuseWithoutJob(view);
  if (flags.json)
    printJson({ outcome: outcomeOf(view.state, isFinished(view.state)), ...statusJson(view.state) });
  else say(reportOf(view.state).trimEnd());
  return 0;
}
