// The page's link to the extension: messages both ways, and state that survives a reload.
import { useEffect, useState, useSyncExternalStore } from 'react';
import type { Intent } from '../src/model/intent';
import type { FromPage, PageMemory, Reply, ToPage } from '../src/model/protocol';
import { isLive } from '../src/model/run';
import { shared } from './share';

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): PageMemory | undefined;
  setState(memory: PageMemory): void;
};

const api = acquireVsCodeApi();

export const send = (message: FromPage): void => api.postMessage(message);

export function ask({ verb, task, wave, paths, line, text, item, budget }: Intent): void {
  send({ type: 'intent', intent: { verb, task, wave, paths, line, text, item, budget } });
}

/** It starts from the time, so that a reloaded page takes no reply that was meant for the last one. */
let requests = Date.now();

/** Returns a new number for a request, and passes on the replies to it until `stop` is called. */
export function listen(onReply: (reply: Reply) => void): { request: number; stop: () => void } {
  const request = ++requests;
  const receive = ({ data }: MessageEvent<Reply | string>): void => {
    if (typeof data !== 'string' && data.request === request) onReply(data);
  };
  window.addEventListener('message', receive);
  return { request, stop: () => window.removeEventListener('message', receive) };
}

let memory: PageMemory = api.getState() ?? {};
const listeners = new Set<() => void>();

export const recall = (): PageMemory => memory;

export function remember(change: PageMemory): void {
  memory = { ...memory, ...change };
  api.setState(memory);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** State of the page that outlives hiding it and reloading the window. */
export function useRemembered<T>(pick: (memory: PageMemory) => T): T {
  return useSyncExternalStore(subscribe, () => pick(memory));
}

export function useDraft(box: string): [string, (text: string) => void] {
  return [
    useRemembered(({ drafts }) => drafts?.[box] ?? ''),
    (text) => remember({ drafts: { ...memory.drafts, [box]: text } }),
  ];
}

/** The data that the extension last pushed to this page. Null until the first push. */
export function usePushed(): ToPage | null {
  const [pushed, setPushed] = useState<ToPage | null>(null);
  useEffect(() => {
    let last: ToPage | null = null;
    const receive = (event: MessageEvent<Reply | string>): void => {
      if (typeof event.data !== 'string') return;
      const started = last?.proposal?.starting && last.proposal.goal;
      const data = (last = shared(last, JSON.parse(event.data) as ToPage));
      // The typed goal has become a job, so clear its draft.
      const isTaken = data.state.hasOwnFolder ? started : data.state.kind !== 'none';
      if (isTaken && memory.drafts?.goal) remember({ drafts: { ...memory.drafts, goal: '' } });
      if (data.finish?.finished && memory.finishForm) remember({ finishForm: undefined });
      // The board has turned to another job.
      if (memory.folder && memory.folder !== data.folder)
        remember({ selected: null, tab: 'waves', folded: {} });
      const change = { folder: data.folder, review: data.review, ...moveFor(data) };
      if (Object.entries(change).some(([key, value]) => memory[key as keyof PageMemory] !== value))
        remember(change);
      setPushed(data);
    };
    window.addEventListener('message', receive);
    send({ type: 'ready' });
    return () => window.removeEventListener('message', receive);
  }, []);
  return pushed;
}

/** The tab and task to switch to: those the extension asks for, or the report, once, after a run ends. */
function moveFor({ goTo, state: { run } }: ToPage): PageMemory {
  const over = run && !isLive(run) ? run.startedAt : undefined;
  if (goTo && goTo.at !== memory.wentAt)
    return { wentAt: goTo.at, tab: goTo.tab ?? memory.tab, selected: goTo.task ?? null, reportSeen: over };
  return over && over !== memory.reportSeen ? { reportSeen: over, tab: 'report', selected: null } : {};
}

/** The current time. It updates only while `ticking`, so that an idle page has no timer. */
export function useNow(ticking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const tick = (): void => setNow(Date.now());
    const timers = [setTimeout(tick), ...(ticking ? [setInterval(tick, 1000)] : [])];
    return () => timers.forEach(clearInterval);
  }, [ticking]);
  return now;
}
