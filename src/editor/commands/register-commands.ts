import * as vscode from 'vscode';
import { begunAt } from '../../actions/job-folders/list-jobs';
import { hooksInstalled, removeHooks } from '../../actions/setup/hooks-plugin';
import type { Intent, Verb } from '../../model/intent';
import { allThatNeedsYou } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isLive } from '../../model/run';
import { paletteSteps } from '../../rules/palette-steps';
import { offerHooks } from '../chats/claude-panel';
import { setContext } from '../context-keys';
import { log, showError } from '../log';
import { finishedBeside, isOfferedIn } from '../pages/job-list';
import { Pages } from '../pages/pages';
import { asLabel } from '../plain-text';
import { Project } from '../project';
import { Projects } from '../projects';
import { changeSetting, setting } from '../settings';
import { STEP_COMMANDS } from './command-table';
import { askGoal } from './dialogs';
import { showDoctor } from './doctor';
import { handleIntent } from './handle-intent';
import { previewRoute } from './route-preview';

/** The command that runs an intent for a folder. Quick fixes and lenses use it. It is not in the palette. */
const ACT = 'brigade.act';

export function commandFor(project: Project, title: string, intent: Intent): vscode.Command {
  return { command: ACT, title, arguments: [project.folder.uri.toString(), intent] };
}

/** Registers a command, and shows its errors to the person. */
export function register<A extends unknown[]>(
  name: string,
  run: (...given: A) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(`brigade.${name}`, async (...given: A) => {
    try {
      await run(...given);
    } catch (error) {
      showError(error);
    }
  });
}

export function registerCommands(projects: Projects, pages: Pages): vscode.Disposable {
  const onProject = (
    name: string,
    run: (project: Project) => unknown,
    among?: Parameters<Projects['pick']>[0],
  ): vscode.Disposable =>
    register(name, async () => {
      const project = await projects.pick(among);
      if (project) await run(project);
    });
  const send = (verb: Verb) => (project: Project) => handleIntent(pages, project, { verb });
  const announce = (name: string, run: () => Promise<string | undefined>): vscode.Disposable =>
    register(name, async () => {
      const said = await run();
      setContext('hooksInstalled', hooksInstalled());
      if (said) void vscode.window.showInformationMessage(said);
    });
  setContext('hooksInstalled', hooksInstalled());
  return vscode.Disposable.from(
    onProject(
      'openBoard',
      (home) => pages.show('board', pages.boardOf(home)?.project ?? jobToShow(projects, home)),
      'folders-with-jobs',
    ),
    onProject('newJob', send('new-job'), 'folders'),
    onProject(
      'runNewGoal',
      async (home) => {
        const text = await askGoal(home);
        if (text) await handleIntent(pages, home, { verb: 'run', text });
      },
      'folders',
    ),
    onProject('followUp', send('follow-up'), 'folders'),
    onProject('runUnattended', send('run')),
    onProject('showReport', send('show-report')),
    onProject('doctor', showDoctor),
    register('previewRoute', async () => {
      const text = await previewRoute();
      const project = text && (await projects.pick('folders'));
      if (project) await handleIntent(pages, project, { verb: 'new-job', text });
    }),
    register('showLog', () => log.show()),
    announce('installHooks', offerHooks),
    announce('removeHooks', () => removeHooks(setting('claudePath'))),
    announce('addToPath', () =>
      changeSetting('commandInTerminals', true).then(() => 'New terminals have the brigade command.'),
    ),
    ...Object.entries(STEP_COMMANDS).map(([name, command]) =>
      register(name, () => takeStep(projects, pages, command)),
    ),
    register('act', (folder: string, intent: Intent) => {
      const project = projects.withKey(folder);
      return project && handleIntent(pages, project, intent);
    }),
    projects.onDidChange(() => offerCommands(projects)),
  );
}

/** The job that needs the person, or else the one that was begun last. */
function jobToShow(projects: Projects, home: Project): Project {
  const jobs = projects.jobsBeside(home).sort((a, b) => begunAt(b.view) - begunAt(a.view));
  return jobs.find(({ view }) => allThatNeedsYou(view.state).amount > 0) ?? jobs[0] ?? home;
}

function offerCommands(projects: Projects): void {
  const states = projects.all.map(({ view }) => view.state);
  const verbs = new Set(states.flatMap(paletteSteps).map(({ step }) => step.verb));
  for (const [name, command] of Object.entries(STEP_COMMANDS))
    setContext(
      `can.${name}`,
      command.verbs.some((verb) => verbs.has(verb)),
    );
  setContext(
    'hasJob',
    states.some(({ kind }) => kind !== 'none'),
  );
  setContext(
    'hasFinishedJob',
    projects.homes.some((home) => finishedBeside(projects, home).length > 0),
  );
  setContext('allRunning', states.length > 0 && states.every(({ run }) => isLive(run)));
}

/** Runs a palette command. Asks which step is meant, unless the only one is a view, a review or job-wide. */
async function takeStep(
  projects: Projects,
  pages: Pages,
  { title, verbs }: (typeof STEP_COMMANDS)[string],
): Promise<void> {
  for (const project of projects.all) project.refresh();
  const items = projects.all.flatMap((project) => {
    const offers = paletteSteps(project.view.state).filter(
      ({ step }) => verbs.includes(step.verb) && isOfferedIn(project, step.verb),
    );
    return offers
      .filter(({ step }, at) => step.verb !== 'next-wave' || at === 0)
      .map(({ step, about }) => ({
        project,
        step,
        label: asLabel(about),
        description: step.label,
        detail: projects.all.length > 1 ? asLabel(project.folder.name) : undefined,
      }));
  });
  const [only, second] = items;
  if (!only) throw new Refusal(`"${title}" does not apply to anything now. The board says what is next.`);
  const { verb, task, item } = only.step;
  const plain = !second && (verb.startsWith('show-') || verb === 'review' || !(task ?? item));
  const picked = plain ? only : await vscode.window.showQuickPick(items, { title, matchOnDescription: true });
  if (picked) await handleIntent(pages, picked.project, picked.step);
}
