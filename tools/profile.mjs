// Scratch user data and extensions for an editor, with nothing on screen but the work.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.mjs';

const SETTINGS = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).contributes.configuration
  .properties;

const QUIET = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'git.openRepositoryInParentFolders': 'never',
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  // Terminal text is in the DOM only without the GPU renderer.
  'terminal.integrated.gpuAcceleration': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'update.mode': 'none',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

/** Returns the editor's arguments for the profile. */
export function makeProfile(folder, settings) {
  const user = join(folder, 'data/User');
  mkdirSync(user, { recursive: true });
  mkdirSync(join(folder, 'extensions'), { recursive: true });
  writeFileSync(join(user, 'settings.json'), JSON.stringify({ ...QUIET, ...settings }, null, 2));
  // To the browser, code-server is a remote host, which keeps its machine settings apart.
  const ofMachine = Object.entries(settings ?? {}).filter(([name]) => SETTINGS[name]?.scope === 'machine');
  mkdirSync(join(folder, 'data/Machine'), { recursive: true });
  writeFileSync(join(folder, 'data/Machine/settings.json'), JSON.stringify(Object.fromEntries(ofMachine)));
  return ['--user-data-dir', join(folder, 'data'), '--extensions-dir', join(folder, 'extensions')];
}
