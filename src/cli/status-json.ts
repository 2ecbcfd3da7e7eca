import type { JobView } from '../actions/base/job-view';
import { jobName } from '../actions/job-folders/list-jobs';
import { flakyChecks } from '../model/display/check-summary';
import { runWords } from '../model/display/summary';
import type { CheckRun } from '../model/events';
import type { Problem } from '../model/job';
import { costOf, isBlockingFailure, isFinished, piecesOf, spentInRun } from '../model/queries';
import type { Task } from '../model/state';
import { nextCommands } from './next-command';

const commandsOf = (runs: CheckRun[]): string[] => runs.map(({ command }) => command);

export function statusJson(view: JobView): object {
  const { state } = view;
  const { project, proof } = state;
  const task = (each: Task): object => ({
    id: each.id,
    title: each.title,
    wave: each.wave,
    model: each.model,
    effort: each.effort,
    owns: each.owns,
    adds: each.adds,
    needs: each.needs,
    checks: each.checks,
    prompt: each.prompt,
    reported: each.reported,
    status: each.status,
    note: each.note,
    doubts: each.doubts,
    remarks: each.remarks,
    attempts: each.attempts.map(({ model, outcome }) => ({ model, outcome })),
    ranOn: each.attempts.at(-1)?.ranOn ?? null,
    strays: each.strays.map(({ path }) => path),
    refused: each.refused.map(({ path }) => path),
    changedSince: each.changedSince,
    worktree: each.worktree,
    covers: each.covers,
    revised: each.revised,
    commit: each.commit,
    cost: costOf(each.attempts),
    context: each.context?.share ?? null,
  });
  return {
    job: jobName(view),
    folder: view.root,
    goal: state.goal,
    kind: state.kind,
    pieces: piecesOf(state).map(task),
    removed: state.removed.map(task),
    waves: state.waves.map(({ number, together, checkRuns, culprits, doubts, fix }) => ({
      wave: number,
      together,
      failing: together === 'failed' ? commandsOf(checkRuns.filter(isBlockingFailure)) : [],
      culprits,
      doubts,
      fix: fix && task(fix),
    })),
    projectChecks: project.before?.map(({ command, exit }) => ({ command, alreadyRed: exit !== 0 })) ?? null,
    flaky: flakyChecks(state),
    noWorktrees: project.noWorktrees,
    proof: proof && {
      status: proof.together,
      commit: proof.commit,
      failing: commandsOf(proof.checkRuns.filter(isBlockingFailure)),
      fix: proof.fix && task(proof.fix),
    },
    reviews: state.reviews.flatMap(({ id, answer, fix, outdated }) => {
      if (!answer) return [];
      const defects = answer.defects.map(({ file, line, text, severity = null, dismissed }) => ({
        file,
        line,
        text,
        severity,
        dismissed,
      }));
      return {
        id,
        verdict: answer.verdict,
        outdated,
        summary: answer.summary,
        checklist: answer.checklist,
        defects,
        fixModel: answer.fixModel,
        fix: fix && task(fix),
      };
    }),
    problems: problemsJson(state.problems),
    next: nextCommands(state),
    finished: isFinished(state),
    held: state.gates.flatMap(({ stages }) => stages),
    waiting: state.waiting.map(({ task, text }) => ({ task, text })),
    decisions: state.decisions.map(({ task, question, answer, reason }) => ({
      task,
      question,
      answer,
      reason,
    })),
    steering: state.steering.map(({ kind, task, text, revision }) => ({ kind, task, text, revision })),
    run: state.run && {
      status: state.run.status,
      branch: state.run.branch,
      reason: state.run.reason,
      budget: state.run.options.budget,
      spent: spentInRun(state),
      doing: runWords(state.run, Date.now()),
    },
    usage: { fiveHour: state.usage.fiveHour ?? null, week: state.usage.week ?? null },
    cost: state.cost,
    spending: state.spending,
  };
}

export function problemsJson(problems: Problem[]): object[] {
  return problems.map(({ severity, code, file, line, message }) => ({ severity, code, file, line, message }));
}
