import type { LogPart, LogPlace } from '../../model/log';
import type { TaskId } from '../../model/task-id';
import type { JobView } from '../base/job-view';
import { hasPlace, partAfter, partBefore } from './paging';
import { cleanerFor } from './safe-text';
import { sourcesOf } from './sources';

/** How much is shown of a message, and of a call or its result. */
const MOST_SHOWN = { message: 8000, tool: 4000 };

/** Reads one task's log, and remembers how far it has come. Each call takes the job as it then is. */
export class LogReader {
  private end: LogPlace | null = null;
  /** The sources' sizes when there was last nothing new, so that a half-written line is not read again. */
  private idleAt = '';

  constructor(
    private readonly task: TaskId,
    private readonly isTrusted: () => boolean,
  ) {}

  /** The newest part. `later` goes on from its end. */
  latest(view: JobView): Promise<LogPart> {
    const { end, ...part } = partBefore(sourcesOf(view, this.task), null);
    this.end = end;
    return this.shown(view, part);
  }

  earlier(view: JobView, place: LogPlace): Promise<LogPart> {
    return this.shown(view, partBefore(sourcesOf(view, this.task), place));
  }

  /** The next part, or at first the oldest. Null if there is none yet. */
  async later(view: JobView): Promise<LogPart | null> {
    const sources = sourcesOf(view, this.task);
    const sizes = sources.map(({ key, size }) => `${key} ${size}`).join();
    if (sizes === this.idleAt) return null;
    const { end, ...part } = partAfter(sources, this.end);
    if (end === this.end) {
      this.idleAt = sizes;
      return null;
    }
    this.end = end;
    return this.shown(view, part);
  }

  /** Whether what was read last has left the log, as when the job is archived. */
  isLost(view: JobView): boolean {
    return this.end !== null && !hasPlace(sourcesOf(view, this.task), this.end);
  }

  private async shown(view: JobView, { entries, earlier }: LogPart): Promise<LogPart> {
    const texts = entries.flatMap(({ text, input = '' }) => [text, input]);
    const clean = await cleanerFor(view, this.isTrusted(), texts);
    return {
      earlier,
      entries: entries.map((entry) => {
        const most = MOST_SHOWN[entry.kind === 'call' || entry.kind === 'result' ? 'tool' : 'message'];
        return { ...entry, text: clean(entry.text, most), input: entry.input && clean(entry.input, most) };
      }),
    };
  }
}
