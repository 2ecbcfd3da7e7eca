import { posix } from 'node:path';
import { sentenceFor } from '../../agents/start-sentence';
import type { Contract } from '../../model/events';
import { inRecord } from '../../model/job';
import type { Model } from '../../model/models';
import { waveName } from '../../model/display/status-style';
import { verdictOf } from '../../model/display/summary';
import { fixOfWave, keptDefects, piecesOf, PROOF, wantsFix } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isDone } from '../../model/state';
import type { Workspace } from '../../io/workspace';
import { waveFixModel } from '../../state/next-attempt';
import { failureText, NO_PAST, workerBriefing } from '../../text/briefings';
import { checksSoFar } from '../../state/derive-checks';
import { answerBasis, markOf } from '../../state/history/history';
import { findingsOf, findingsOfWave, fixPrompt } from '../../text/prompts';
import { promptPath } from '../../state/derive-task';
import { ensureBaseline } from '../checks/baseline';
import { exclusive } from '../lock/job-lock';
import { changedByJob } from '../changes/job-diff';
import { type How, type Launch, openSession, programFor } from '../session/open-session';
import { pinTask } from '../changes/pin';
import { refuseIfAtWork } from '../base/refusals';
import { reviewIn } from './reviewer';
import { begin, busyWorkers } from '../task/start';
import { closeSessions } from '../session/stop';
import { type Desk, deskAt } from '../base/job-view';
import { waveIn } from '../checks/check-wave';
import { publish } from '../base/write-record';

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
export async function startFix(workspace: Workspace, name: string | undefined, how: How): Promise<Launch> {
  if (name === 'proof') return startWaveFix(workspace, PROOF, how);
  programFor(how);
  if (how.mode !== 'adopted' && reviewIn(deskAt(workspace), name, 'fix').answer)
    await ensureBaseline(workspace, {});
  return exclusive(workspace, async (desk) => {
    const review = reviewIn(desk, name, 'fix');
    const { answer } = review;
    const shown = desk.state.reviews.find(({ id }) => id === review.id);
    if (shown?.fix) return begin(desk, shown.fix, how);
    if (!answer?.verdict)
      throw new Refusal(`Review ${review.id} has no verdict yet. Start the review first.`);
    if (!shown || !wantsFix(shown))
      throw new Refusal(`Review ${review.id} is ${verdictOf(shown)}, so there is nothing to fix.`);

    const built = desk.job.pieces.filter(({ reported }) => reported !== null);
    const changed = await changedByJob(desk);
    // A reviewer's words name files, never patterns, and never anything outside the project.
    const named = keptDefects(shown)
      .flatMap(({ file }) => (file ? [posix.normalize(file)] : []))
      .filter((path) => !/^(\/|\.\.?(\/|$)|!)|[*{]/.test(path));
    const owns = [...new Set([...ownsOf(built), ...changed, ...named])].filter((path) => !inRecord(path));
    const done = piecesOf(desk.state).filter(({ reported }) => reported !== null);
    const checks = checksSoFar(desk.history, done.length > 0 ? done : [review]);
    const model = answer.fixModel ?? 'sonnet';
    const findings = findingsOf(shown);
    return openFix(
      desk,
      {
        id: `fix-${review.id}`,
        model,
        contract: { owns, checks },
        basis: answerBasis(desk.history, answer.text),
        findings,
      },
      how,
    );
  });
}

export function startWaveFix(workspace: Workspace, number: number | undefined, how: How): Promise<Launch> {
  programFor(how);
  return exclusive(workspace, async (desk) => {
    const wave = waveIn(desk, number);
    if (wave.fix) return begin(desk, wave.fix, how);
    if (wave.together !== 'failed')
      throw new Refusal(`${waveName(wave.number)} has no failing checks to fix.`);
    const done = piecesOf(desk.state).filter(({ status }) => isDone(status));
    const last = desk.history.waves.get(wave.number);
    const { ignored } = wave;
    const owns = [...ownsOf(done), ...(await changedByJob(desk)), ...ignored, ...ignoreFilesAbove(ignored)];
    const fix: Fix = {
      id: fixOfWave(wave.number),
      model: waveFixModel(wave.pieces),
      contract: {
        owns: [...new Set(owns)].filter((path) => !inRecord(path)),
        checks: last?.commands ?? wave.checkRuns.map(({ command }) => command),
      },
      basis: String(last?.checkedAt),
      findings: findingsOfWave(wave, failureText(wave.checkRuns, desk.config.outputCharacters)),
      ignored,
    };
    return openFix(desk, fix, how);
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
  before: Desk,
  { id, model, contract, basis, findings, ignored = [] }: Fix,
  how: How,
): Promise<Launch> {
  refuseIfAtWork(busyWorkers(before)[0]);
  const desk = await closeSessions(before, id, 'Another fix has taken over.');
  const prompt = promptPath(id);
  publish(desk, { [prompt]: fixPrompt(id, findings, contract) });
  const isolate = how.isolate && desk.state.worktrees && ignored.length === 0;
  const pin = await pinTask(desk, id, { contract, basis, isolate, without: ignored });
  return openSession(
    desk,
    {
      task: id,
      role: 'fix',
      model,
      effort: 'medium',
      pin,
      prompt: sentenceFor(id, prompt),
      briefing: workerBriefing({ id, ...contract }, NO_PAST, desk.config, how.unattended !== undefined),
      mark: markOf(desk.job.entries, id),
    },
    how,
  );
}
