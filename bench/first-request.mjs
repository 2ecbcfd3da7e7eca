// Compares a headless worker's first request with that of plain `claude -p`, in characters.
import { BASE, CONTEXT_TEXT, notesOf, PIECES, promptText } from './job.mjs';
import { linesOf } from './known-files.mjs';

/** The worker that is measured: the first on sonnet. */
export const MEASURED = PIECES.find(({ model }) => model === 'sonnet');

const JOB_TEXTS = [promptText(MEASURED), CONTEXT_TEXT, ...Object.values(notesOf(`Piece ${BASE.id}`))];

const wireText = ({ tools, system, messages }) => JSON.stringify([tools, system, messages]);

/** The job's own text is the worker's prompt, and context.md and progress.md as the first piece left them. */
export function compareFirstRequests(plainBody, workerBody) {
  const [plain, worker] = [wireText(plainBody), wireText(workerBody)];
  const onWire = (text) => JSON.stringify(text).slice(1, -1);
  const isSent = (text) => linesOf(text).every((line) => worker.includes(onWire(line)));
  const jobText = JOB_TEXTS.filter(isSent).map(onWire).join('').length;
  return {
    plain: plain.length,
    worker: worker.length,
    jobText,
    withJobText: worker.length / plain.length,
    withoutJobText: (worker.length - jobText) / plain.length,
  };
}
