import type { Problem } from '../model/job';

export interface Place {
  file: string;
  line: number;
}

export function error(code: string, at: Place, message: string, pieces: string[] = []): Problem {
  return { severity: 'error', code, file: at.file, line: at.line, message, pieces };
}

export function warning(code: string, at: Place, message: string): Problem {
  return { severity: 'warning', code, file: at.file, line: at.line, message, pieces: [] };
}
