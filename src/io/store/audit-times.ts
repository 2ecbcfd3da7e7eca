// When each task's folder was last audited. Hooks read it, to know whether anything has changed since.
import { mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TaskId } from '../../model/task-id';

const markerOf = (state: string, task: TaskId): string => join(state, 'audited', task);

export function noteAudit(state: string, task: TaskId, began: number): void {
  const marker = markerOf(state, task);
  mkdirSync(dirname(marker), { recursive: true });
  writeFileSync(marker, '');
  utimesSync(marker, began / 1000, began / 1000);
}

export const lastAuditOf = (state: string, task: TaskId): number =>
  statSync(markerOf(state, task), { throwIfNoEntry: false })?.mtimeMs ?? 0;
