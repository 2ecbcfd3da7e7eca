import { posix } from 'node:path';
import { sentenceFor } from '../agents/sentence';
import { digest } from '../model/digest';
import type { Contract } from '../model/events';
import { inRecord } from '../model/job';
import type { Model } from '../model/models';
import { verdictOf } from '../model/outcome';
import { keptDefects, wantsFix, WHOLE_JOB } from '../model/queries';
import { Refusal } from '../model/refusal';
import type { Workspace } from '../repo/workspace';
import { waveFixModel } from '../run/attempt';
import { failureText, NO_PAST, workerBriefing } from '../run/briefings';
import { markOf } from '../run/history';
import { checksOf, findingsOf, findingsOfWave, fixPrompt } from '../run/prompts';
import { promptPath } from '../run/task';
import { exclusive } from './exclusive';
import { changedByJob } from './job-change';
import { type How, type Launch, openSession, programFor } from './launch';
import { pinTask } from './pin';
import { refuseIfAtWork } from './refusals';
import { reviewIn } from './review';
import { begin, busyWorkers } from './start';
import { closeSessions } from './stop';
import type { Desk } from './view';
import { waveIn } from './wave';
import { publish } from './write';

interface Fix {
  id: string;
  model: Model;
  contract: Contract;
  basis: string;
  findings: string;
}

/** A fix is a piece that owns the job's files and those that the defects name, and must pass all checks. */
export function startFix(workspace: Workspace, name: string | undefined, how: How): Promise<Launch> {
  programFor(how);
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
    const checks = built.length > 0 ? checksOf(built) : review.checks;
    const model = answer.fixModel ?? 'sonnet';
    const findings = findingsOf(shown);
    return openFix(
      desk,
      { id: `fix-${review.id}`, model, contract: { owns, checks }, basis: digest(answer.text), findings },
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
      throw new Refusal(`The checks of wave ${number} have not failed together.`);
    const fix: Fix = {
      id: `fix-wave-${wave.number}`,
      model: waveFixModel(wave.pieces),
      contract: {
        owns: wave.number === WHOLE_JOB ? await changedByJob(desk) : ownsOf(wave.pieces),
        checks: wave.checkRuns.map(({ command }) => command),
      },
      basis: String(desk.history.waves.get(wave.number)?.checkedAt),
      findings: findingsOfWave(failureText(wave.checkRuns, desk.config.outputCharacters)),
    };
    return openFix(desk, fix, how);
  });
}

/** The last match decides, so lists with exceptions go first: one piece's exception is often another's file. */
function ownsOf(pieces: { owns: string[] }[]): string[] {
  const excepts = ({ owns }: { owns: string[] }): number => Number(owns.some((path) => path.startsWith('!')));
  return pieces.toSorted((a, b) => excepts(b) - excepts(a)).flatMap(({ owns }) => owns);
}

async function openFix(
  before: Desk,
  { id, model, contract, basis, findings }: Fix,
  how: How,
): Promise<Launch> {
  refuseIfAtWork(busyWorkers(before)[0]);
  const desk = await closeSessions(before, id, 'Another fix has taken over.');
  const prompt = promptPath(id);
  publish(desk, { [prompt]: fixPrompt(id, findings, contract) });
  const pin = await pinTask(desk, id, { contract, basis, isolate: how.isolate });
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
