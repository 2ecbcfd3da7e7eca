// Two pickers that only tell: a task's route, and what Doctor finds.
import * as vscode from 'vscode';
import { examine } from '../actions/doctor';
import { routeSections } from '../model/route';
import type { Finding } from '../model/run';
import { MAX_TASK_LENGTH, routeOf } from '../route/route';
import { asLabel, log } from './log';
import { Project } from './project';
import { setting } from './settings';

/** The route follows the typing. Enter plans the task. */
export function previewRoute(): Promise<string | undefined> {
  const picker = vscode.window.createQuickPick();
  picker.title = 'Preview route';
  picker.placeholder = 'Describe a task to see what it would have to cover. Enter plans it as a new job.';
  picker.onDidChangeValue((typed) => {
    const task = typed.trim().slice(0, MAX_TASK_LENGTH);
    picker.items = (task ? routeSections(routeOf({ task })) : []).flatMap(({ name, rows }) =>
      rows.map(([label, why]) => ({
        label: `${name === 'Held' ? '$(lock) ' : ''}${name}: ${label}`,
        description: asLabel(why),
        alwaysShow: true,
      })),
    );
  });
  return new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => picker.value.trim() && resolve(picker.value));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => void picker.dispose());
}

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
