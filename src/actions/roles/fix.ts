import { posix } from 'node:path';
import { sentenceFor } from '../../agents/start-sentence';
import { answerBasis, progressDigest } from '../../history/job-history';
import type { Workspace } from '../../io/workspace';
import { waveName } from '../../model/display/status-style';
import { verdictOf } from '../../model/display/summary';
import type { Contract } from '../../model/events';
import { inRecord } from '../../model/job';
import type { Model } from '../../model/models';
import { fixOfWave, keptDefects, piecesOf, PROOF, wantsFix } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isDone } from '../../model/state';
import { checksSoFar } from '../../state/derive-checks';
import { promptPath } from '../../state/derive-task';
import { waveFixModel } from '../../state/next-attempt';
import { failureText, NO_PAST, workerBriefing } from '../../text/briefings';
import { findingsOf, findingsOfWave, fixPrompt } from '../../text/prompts';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { refuseIfAtWork } from '../base/refusals';
import { writeRedacted } from '../base/write-record';
import { changedByJob } from '../changes/job-diff';
import { pinTask } from '../changes/pin';
import { ensureBaseline } from '../checks/baseline';
import { waveIn } from '../checks/check-wave';
import { withJobLock } from '../lock/job-lock';
import { type Launch, type LaunchOptions, openSession, programFor } from '../session/open-session';
import { closeSessions } from '../session/stop';
import { busyWorkers, openWorker } from '../task/start';
import { reviewIn } from './reviewer';

interface Fix {
  id: string;
  model: Model;
  contract: Contract;
  basis: string;
  findings: string;
  /** Ignored files that the job made. They are the fix's to bring into git, so it works where they lie. */
  ignored?: string[];
}

/** A fix is a piece that owns the job's files and those that the defects name, and must pass all checks. */
export async function startFix(
  workspace: Workspace,
  name: string | undefined,
  options: LaunchOptions,
): Promise<Launch> {
  if (name === 'proof') return startWaveFix(workspace, PROOF, options);
  programFor(options);
  if (options.mode !== 'adopted' && reviewIn(loadRepoJob(workspace), name, 'fix').answer)
    await ensureBaseline(workspace, {});
  return withJobLock(workspace, async (view) => {
    const review = reviewIn(view, name, 'fix');
    const { answer } = review;
    const shown = view.state.reviews.find(({ id }) => id === review.id);
    if (shown?.fix) return openWorker(view, shown.fix, options);
    if (!answer?.verdict)
      throw new Refusal(`Review ${review.id} has no verdict yet. Start the review first.`);
    if (!shown || !wantsFix(shown))
      throw new Refusal(`Review ${review.id} is ${verdictOf(shown)}, so there is nothing to fix.`);

    const built = view.job.pieces.filter(({ reported }) => reported !== null);
    const changed = await changedByJob(view);
    // A reviewer's words name files, never patterns, and never anything outside the project.
    const named = keptDefects(shown)
      .flatMap(({ file }) => (file ? [posix.normalize(file)] : []))
      .filter((path) => !/^(\/|\.\.?(\/|$)|!)|[*{]/.test(path));
    const owns = [...new Set([...ownsOf(built), ...changed, ...named])].filter((path) => !inRecord(path));
    const done = piecesOf(view.state).filter(({ reported }) => reported !== null);
    const checks = checksSoFar(view.history, done.length > 0 ? done : [review]);
    const model = answer.fixModel ?? 'sonnet';
    const findings = findingsOf(shown);
    return openFix(
      view,
      {
        id: `fix-${review.id}`,
        model,
        contract: { owns, checks },
        basis: answerBasis(view.history, answer.text),
        findings,
      },
      options,
    );
  });
}

export function startWaveFix(
  workspace: Workspace,
  number: number | undefined,
  options: LaunchOptions,
): Promise<Launch> {
  programFor(options);
  return withJobLock(workspace, async (view) => {
    const wave = waveIn(view, number);
    if (wave.fix) return openWorker(view, wave.fix, options);
    if (wave.together !== 'failed')
      throw new Refusal(`${waveName(wave.number)} has no failing checks to fix.`);
    const done = piecesOf(view.state).filter(({ status }) => isDone(status));
    const last = view.history.waves.get(wave.number);
    const { ignored } = wave;
    const owns = [...ownsOf(done), ...(await changedByJob(view)), ...ignored, ...ignoreFilesAbove(ignored)];
    const fix: Fix = {
      id: fixOfWave(wave.number),
      model: waveFixModel(wave.pieces),
      contract: {
        owns: [...new Set(owns)].filter((path) => !inRecord(path)),
        checks: last?.commands ?? wave.checkRuns.map(({ command }) => command),
      },
      basis: String(last?.checkedAt),
      findings: findingsOfWave(wave, failureText(wave.checkRuns, view.config.outputCharacters)),
      ignored,
    };
    return openFix(view, fix, options);
  });
}

/** Each .gitignore that could be the one to ignore one of the paths. */
function ignoreFilesAbove(paths: string[]): string[] {
  return paths.flatMap((path) =>
    path.split('/').map((_, depth, names) => posix.join(...names.slice(0, depth), '.gitignore')),
  );
}

/** The last match decides, so lists with exceptions go first: one piece's exception is often another's file. */
function ownsOf(pieces: { owns: string[] }[]): string[] {
  const excepts = ({ owns }: { owns: string[] }): number => Number(owns.some((path) => path.startsWith('!')));
  return pieces.toSorted((a, b) => excepts(b) - excepts(a)).flatMap(({ owns }) => owns);
}

async function openFix(
  before: RepoJobView,
  { id, model, contract, basis, findings, ignored = [] }: Fix,
  options: LaunchOptions,
): Promise<Launch> {
  refuseIfAtWork(busyWorkers(before)[0]);
  const view = await closeSessions(before, id, 'Another fix has taken over.');
  const prompt = promptPath(id);
  writeRedacted(view, { [prompt]: fixPrompt(id, findings, contract) });
  const isolate = options.isolate && view.state.worktrees && ignored.length === 0;
  const pin = await pinTask(view, id, { contract, basis, isolate, without: ignored });
  return openSession(
    view,
    {
      task: id,
      role: 'fix',
      model,
      effort: 'medium',
      pin,
      prompt: sentenceFor(id, prompt),
      briefing: workerBriefing({ id, ...contract }, NO_PAST, view.config, options.unattended !== undefined),
      mark: progressDigest(view.job.entries, id),
    },
    options,
  );
}
