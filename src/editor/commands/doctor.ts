import * as vscode from 'vscode';
import { diagnose, isReady } from '../../actions/setup/doctor';
import type { Finding } from '../../model/run';
import { log } from '../log';
import { asLabel } from '../plain-text';
import { Project } from '../project';
import { setting } from '../settings';

const ICONS: Record<Finding['level'], string> = {
  ok: 'pass',
  optional: 'circle-large-outline',
  warning: 'warning',
  error: 'error',
};

export async function showDoctor(project: Project): Promise<void> {
  const findings = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Brigade Doctor' },
    () => diagnose(project.view, setting('claudePath')),
  );
  const items = findings.map(({ name, level, text, fix }) => {
    log.info(`${name}: ${level}. ${text} ${fix ?? ''}`);
    return {
      label: `$(${ICONS[level]}) ${name}`,
      description: asLabel(text),
      detail: fix && asLabel(`${level === 'optional' ? 'If you want it' : 'Fix'}: ${fix}`),
      fix,
    };
  });
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Brigade Doctor',
    placeHolder: `${isReady(findings) ? 'Brigade is ready' : 'Brigade cannot work yet'}. Choose a line to copy its command.`,
  });
  if (picked?.fix) await vscode.env.clipboard.writeText(picked.fix);
}
