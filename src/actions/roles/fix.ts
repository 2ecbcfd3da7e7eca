import { posix } from 'node:path';
import { sentenceFor } from '../../agents/start-sentence';
import { answerBasis } from '../../history/job-history';
import { markerCheck } from '../../io/git/merge';
import type { Workspace } from '../../io/workspace';
import type { Contract } from '../../model/events';
import type { Intent } from '../../model/intent';
import { inRecord } from '../../model/job';
import type { Model } from '../../model/models';
import { foldersAbove } from '../../model/path-patterns';
import { asStored, keptDefects, piecesOf } from '../../model/queries';
import { isDone } from '../../model/state';
import { fixOfReview, fixOfWave, type TaskId } from '../../model/task-id';
import { reviewFixModel, waveFixModel } from '../../rules/fix-model';
import { checksSoFar } from '../../state/derive-checks';
import { reviewIn } from '../../state/derive-review';
import { promptPath } from '../../state/derive-task';
import { failureText, NO_PAST, workerBriefing } from '../../text/briefings';
import { findingsOf, findingsOfWave, fixPrompt } from '../../text/prompts';
import { findWave, journal, type RepoJobView } from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { changedByJob } from '../changes/job-diff';
import { ensureBaseline } from '../checks/baseline';
import { whenAllowed } from '../lock/job-lock';
import { type Launch, type LaunchOptions, openSession, type SessionSpec } from '../session/open-session';
import { openWorker } from '../task/start';

interface Fix {
  id: TaskId;
  model: Model;
  contract: Contract;
  basis: string;
  findings: string;
  /** Ignored files that the job made. The fix has to bring them into git, so it works in the checkout. */
  ignored?: string[];
  /** It resolves conflicts, which may keep setup from working in a worktree. */
  resolves?: boolean;
}

/** Starts a review's fix. It owns the job's files and those the defects name, and must pass all checks. */
export async function startFix(
  workspace: Workspace,
  intent: Intent,
  options: LaunchOptions,
): Promise<Launch> {
  if (!intent.adopted) await ensureBaseline(workspace, { stop: options.stop });
  return whenAllowed(workspace, intent, async (view) => {
    const shown = view.state.reviews.find(({ task }) => task.id === intent.task);
    if (shown?.fix) return openWorker(view, shown.fix, intent, options);
    if (!shown?.answer) throw new Error('A fix was let through for a review with no answer.');
    const { answer } = shown;
    const review = reviewIn(view.job, shown.wave);

    const built = view.job.pieces.filter(({ reported }) => reported !== null);
    const changed = await changedByJob(view);
    // The paths come from a reviewer's text, so drop patterns and anything outside the project.
    const named = keptDefects(shown)
      .flatMap(({ file }) => (file ? [posix.normalize(file)] : []))
      .filter((path) => !/^(\/|\.\.?(\/|$)|!)|[*{]/.test(path));
    const owns = [...new Set([...ownsOf(built), ...changed, ...named])].filter((path) => !inRecord(path));
    const done = piecesOf(view.state).filter(({ reported }) => reported !== null);
    const checks = checksSoFar(view.history, done.length > 0 ? done : [review]);
    const fix: Fix = {
      id: fixOfReview(shown.wave),
      model: reviewFixModel(shown),
      contract: { owns, checks },
      basis: answerBasis(view.history, answer.text),
      findings: findingsOf(shown),
    };
    journal(view, { type: 'fixing', basis: fix.basis, defects: keptDefects(shown).map(asStored) });
    return openFix(view, fix, intent, options);
  });
}

export function startWaveFix(workspace: Workspace, intent: Intent, options: LaunchOptions): Promise<Launch> {
  return whenAllowed(workspace, intent, async (view) => {
    const wave = findWave(view, intent.wave);
    if (wave.fix) return openWorker(view, wave.fix, intent, options);
    const done = piecesOf(view.state).filter(({ status }) => isDone(status));
    const last = view.history.waves.get(wave.number);
    const { ignored, conflicts } = wave;
    const owns = [
      ...ownsOf(done),
      ...(await changedByJob(view)),
      ...ignored,
      ...ignoreFilesAbove(ignored),
      ...conflicts,
    ];
    const fix: Fix = {
      id: fixOfWave(wave.number),
      model: waveFixModel(wave),
      contract: {
        owns: [...new Set(owns)].filter((path) => !inRecord(path)),
        checks: [
          ...(conflicts.length > 0 ? [markerCheck(conflicts)] : []),
          ...(last?.commands ?? wave.checkRuns.map(({ command }) => command)),
        ],
      },
      basis: String(last?.checkedAt),
      findings: findingsOfWave(wave, failureText(wave.checkRuns, view.config.outputCharacters)),
      ignored,
      resolves: conflicts.length > 0,
    };
    return openFix(view, fix, intent, options);
  });
}

/** Each .gitignore that could be the one to ignore one of the paths. */
function ignoreFilesAbove(paths: string[]): string[] {
  return paths.flatMap((path) => foldersAbove(path).map((folder) => posix.join(folder, '.gitignore')));
}

/**
 * Joins the pieces' owned paths. Lists with exceptions go first, since the last match decides and one piece's
 * exception is often another's file.
 */
function ownsOf(pieces: { owns: string[] }[]): string[] {
  const excepts = ({ owns }: { owns: string[] }): number => Number(owns.some((path) => path.startsWith('!')));
  return pieces.toSorted((a, b) => excepts(b) - excepts(a)).flatMap(({ owns }) => owns);
}

function openFix(view: RepoJobView, fix: Fix, intent: Intent, options: LaunchOptions): Promise<Launch> {
  const { id, model, contract, basis, findings, ignored = [] } = fix;
  const prompt = promptPath(id);
  writeRecord(view, { [prompt]: fixPrompt(id, findings, contract) });
  const isolate = intent.isolate && view.state.worktrees && ignored.length === 0 && !fix.resolves;
  const spec: SessionSpec = {
    task: id,
    role: 'fix',
    model,
    effort: 'medium',
    pin: { contract, basis, isolate, without: ignored },
    prompt: sentenceFor(id, prompt),
    attachments: [prompt],
    briefing: workerBriefing({ id, ...contract }, NO_PAST, view.config, options.unattended !== undefined),
  };
  return openSession(view, spec, options);
}
