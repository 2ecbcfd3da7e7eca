// Sends a page the log of its open card, a part at a time, and apart from the job's state.
import * as vscode from 'vscode';
import { diffSoFar, diffStamp } from '../../actions/log/diff-so-far';
import { LogReader } from '../../actions/log/log-reader';
import type { LogNews, LogPlace } from '../../model/log';
import type { Reply } from '../../model/protocol';
import { messageOf } from '../../model/refusal';
import type { TaskId } from '../../model/task-id';
import type { Page } from './pages';

/** A look that finds nothing costs one `stat` for each transcript. */
const POLL_MS = 400;
/** The least time between two diffs, since one of work under way takes a snapshot. */
const DIFF_PAUSE_MS = 2000;

const feeds = new WeakMap<Page, LogFeed>();

/** Starts the page's one feed, and ends the one before. With no task, only ends that. */
export function watchLog(page: Page, task: TaskId | null, request: number): void {
  feeds.get(page)?.dispose();
  if (task) feeds.set(page, new LogFeed(page, task, request));
}

export function showEarlier(page: Page, place: LogPlace): void {
  feeds.get(page)?.sendEarlier(place);
}

class LogFeed {
  private readonly reader: LogReader;
  private readonly closing: vscode.Disposable;
  private timer?: NodeJS.Timeout;
  private isOver = false;
  /** Reads take turns, so that the page gets the parts in order. */
  private queue = Promise.resolve();
  /** The job whose log the page has. Null until it has one, and after a failure. */
  private shows: string | null = null;
  private diff = { stamp: '', sent: '', notBefore: 0 };

  constructor(
    private readonly page: Page,
    private readonly task: TaskId,
    private readonly request: number,
  ) {
    this.reader = new LogReader(task, () => vscode.workspace.isTrusted);
    this.closing = page.panel.onDidDispose(() => this.dispose());
    this.poll();
  }

  sendEarlier(place: LogPlace): void {
    void this.inTurn(async () =>
      this.send({ type: 'earlier', part: await this.reader.earlier(this.page.project.view, place) }),
    );
  }

  private poll(): void {
    void this.inTurn(() => this.look()).then(() => {
      if (!this.isOver) this.timer = setTimeout(() => this.poll(), POLL_MS);
    });
  }

  private inTurn(read: () => Promise<void>): Promise<void> {
    return (this.queue = this.queue.then(read).catch((error: unknown) => {
      this.shows = null;
      this.send({ type: 'failed', reason: messageOf(error) });
    }));
  }

  /** The page may be turned to another job at any time. */
  private jobNow(): string {
    const { root, history } = this.page.project.view;
    return `${root} ${history.job}`;
  }

  private async look(): Promise<void> {
    // A hidden page is destroyed, and asks again when it comes back.
    if (this.isOver || !this.page.panel.visible) return;
    const { view } = this.page.project;
    if (this.shows !== this.jobNow() || this.reader.isLost(view)) {
      if (this.shows !== null) this.send({ type: 'diff', diff: null });
      this.shows = this.jobNow();
      this.diff = { stamp: '', sent: '', notBefore: 0 };
      this.send({ type: 'latest', part: await this.reader.latest(view) });
    } else {
      const part = await this.reader.later(view);
      if (part?.entries.length) this.send({ type: 'later', part });
    }
    // Not awaited: the diff may have to wait for the job's lock, and the log should not.
    void this.sendDiffIfDue();
  }

  private async sendDiffIfDue(): Promise<void> {
    const { diff: last, page, task } = this;
    const [{ view }, { isTrusted }] = [page.project, vscode.workspace];
    const began = Date.now();
    if (this.isOver || began < last.notBefore) return;
    const stamp = `${isTrusted} ${diffStamp(view, task)}`;
    if (stamp === last.stamp) return;
    Object.assign(last, { stamp, notBefore: Infinity });
    const diff = await diffSoFar(view, task, isTrusted);
    // In a large repository, leave the lock to the worker's hooks most of the time.
    last.notBefore = Date.now() + Math.min(30_000, Math.max(DIFF_PAUSE_MS, 4 * (Date.now() - began)));
    const text = JSON.stringify(diff);
    if (last === this.diff && text !== last.sent) this.send({ type: 'diff', diff });
    last.sent = text;
  }

  private send(news: LogNews): void {
    if (!this.isOver)
      void this.page.panel.webview.postMessage({ request: this.request, news } satisfies Reply);
  }

  dispose(): void {
    this.isOver = true;
    clearTimeout(this.timer);
    this.closing.dispose();
  }
}
