import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Proc } from '../model/events';

/** Null if there is no such process. Windows tells no birth cheaply, so there the id stands alone. */
function birthOf(pid: number): string | null {
  try {
    if (process.platform === 'linux') {
      const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8);
      return fields[0] === 'Z' ? null : `${boot} ${fields[19]}`;
    }
    process.kill(pid, 0);
    if (process.platform === 'win32') return '';
    const env = { LC_ALL: 'C', TZ: 'UTC' };
    return execFileSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8', env }).trim();
  } catch {
    return null;
  }
}

export function procOf(pid: number): Proc {
  return { pid, born: birthOf(pid) ?? 'dead' };
}

export function isAlive(proc: Proc): boolean {
  return birthOf(proc.pid) === proc.born;
}
