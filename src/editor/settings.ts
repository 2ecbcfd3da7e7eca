import * as vscode from 'vscode';

interface Settings {
  claudePath: string;
  openIn: 'terminal' | 'panel';
  notifications: boolean;
  codeLens: boolean;
  commandInTerminals: boolean;
}

export function setting<K extends keyof Settings>(name: K): Settings[K] | undefined {
  return vscode.workspace.getConfiguration('brigade').get<Settings[K]>(name);
}

export async function changeSetting<K extends keyof Settings>(name: K, value: Settings[K]): Promise<void> {
  await vscode.workspace.getConfiguration('brigade').update(name, value, vscode.ConfigurationTarget.Global);
}
