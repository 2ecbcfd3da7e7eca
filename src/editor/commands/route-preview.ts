import * as vscode from 'vscode';
import { routeSections } from '../../model/route';
import { MAX_TASK_LENGTH, routeOf } from '../../route/route';
import { asLabel } from '../plain-text';

/** Shows a task's route while the person types it. Returns the text on Enter, to be planned. */
export function previewRoute(): Promise<string | undefined> {
  const picker = vscode.window.createQuickPick();
  picker.title = 'Preview route';
  picker.placeholder = 'Describe a task to see what it would have to cover. Enter plans it as a new job.';
  picker.onDidChangeValue((typed) => {
    const task = typed.trim().slice(0, MAX_TASK_LENGTH);
    picker.items = (task ? routeSections(routeOf({ task })) : []).flatMap(({ name, held, rows }) =>
      rows.map(([label, why]) => ({
        label: `${held ? '$(lock) ' : ''}${name}: ${label}`,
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
