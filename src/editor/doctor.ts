import * as vscode from 'vscode';
import { examine } from '../actions/doctor';
import type { Finding } from '../model/run';
import { log } from './log';
import { asLabel } from './plain-text';
import { Project } from './project';
import { setting } from './settings';

const ICONS: Record<Finding['level'], string> = {
  ok: 'pass',
  optional: 'circle-large-outline',
  warning: 'warning',
  error: 'error',
};

export async function showDoctor(project: Project): Promise<void> {
  const items = examine(project.view, setting('claudePath')).then((findings) =>
    findings.map(({ name, level, text, fix }) => {
      log.info(`${name}: ${level}. ${text} ${fix ?? ''}`);
      return {
        label: `$(${ICONS[level]}) ${name}`,
        description: asLabel(text),
        detail: fix && asLabel(`Fix: ${fix}`),
        fix,
      };
    }),
  );
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Brigade Doctor',
    placeHolder: 'Choose a line to copy its fix',
  });
  if (picked?.fix) await vscode.env.clipboard.writeText(picked.fix);
}
