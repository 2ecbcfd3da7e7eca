import * as vscode from 'vscode';
import { summaryOfJob } from '../../actions/job-folders/list-jobs';
import { needWords } from '../../model/display/format';
import { heading, STATUS_STYLES, type Tone, waveName } from '../../model/display/status-style';
import { verdictOf } from '../../model/display/summary';
import type { Tab } from '../../model/protocol';
import { allThatNeedsYou, doneAmong, isUnfinished, wantsFix } from '../../model/queries';
import { isBusy, isDone, type Task } from '../../model/state';
import type { TaskId } from '../../model/task-id';
import { register } from '../commands/register-commands';
import { Pages } from '../pages/pages';
import { Project } from '../project';
import { Projects } from '../projects';

interface Row {
  project: Project;
  /** A stable id, by which the editor keeps the row folded or selected across changes. */
  id: string;
  label: string;
  description: string;
  tooltip?: string;
  look?: { icon: string; tone: Tone };
  goTo?: { task?: TaskId; tab?: Tab };
  children?: Row[];
  folded?: boolean;
}

const COLOURS: Record<Tone, string> = {
  good: 'testing.iconPassed',
  bad: 'errorForeground',
  warn: 'list.warningForeground',
  busy: 'textLink.foreground',
  quiet: 'descriptionForeground',
};

const DEFECTS = { icon: 'bug', tone: 'bad', words: 'Defects' } as const;

/** The Activity Bar's waves and pieces, with a badge for what needs the person. */
export function showTree(projects: Projects, pages: Pages): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let rows: Row[] = [];
  let drawn = '';
  const view = vscode.window.createTreeView<Row>('brigade.job', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (row) => (row ? row.children : rows),
      getTreeItem: itemFor,
    },
  });
  const update = (): void => {
    const withJob = projects.all.filter(
      ({ view: { state } }) => state.kind !== 'none' || state.planner || state.hasOwnFolder,
    );
    const value = withJob.reduce((sum, project) => sum + allThatNeedsYou(project.view.state).amount, 0);
    const isAlone = projects.all.length === 1;
    const next = withJob.flatMap((project) =>
      isAlone ? rowsOf(project) : jobRow(project, projects.homes.length > 1),
    );
    const text = JSON.stringify([value, next], (key, each: unknown) =>
      key === 'project' ? undefined : each,
    );
    if (text === drawn) return;
    [drawn, rows] = [text, next];
    view.badge = value > 0 ? { value, tooltip: needWords(value) } : undefined;
    changed.fire();
  };
  const open = register('reveal', ({ project, goTo }: Row) =>
    pages.show('board', project, { goTo: { ...goTo, at: Date.now() } }),
  );
  return vscode.Disposable.from(view, changed, open, projects.onDidChange(update));
}

function jobRow(project: Project, namesFolder: boolean): Row {
  const { goal, progress, needsYou, branch } = summaryOfJob(project.view);
  const isBeside = project.home !== project;
  const name =
    isBeside && namesFolder ? `${project.home.folder.name}: ${project.folder.name}` : project.folder.name;
  return {
    project,
    id: 'folder',
    label: name,
    description: needsYou > 0 ? `${needWords(needsYou)} · ${progress}` : progress,
    tooltip: [goal, branch].filter(Boolean).join('\n'),
    look:
      needsYou > 0 ? STATUS_STYLES['needs-you'] : { icon: isBeside ? 'git-branch' : 'folder', tone: 'quiet' },
    goTo: {},
    children: rowsOf(project),
  };
}

function rowsOf(project: Project): Row[] {
  const { state } = project.view;
  const taskRow = (task: Task, place = 0): Row => {
    const review = state.reviews.find((each) => each.task === task);
    const look =
      review && wantsFix(review) && !review.fix && isDone(task.status) ? DEFECTS : STATUS_STYLES[task.status];
    const words =
      review?.answer && isDone(task.status)
        ? verdictOf(review)
        : `${look.words} · ${task.attempts.at(-1)?.model ?? task.model ?? 'no model'}`;
    const tooltip = isBusy(task.status) ? undefined : task.note || task.reason;
    return {
      project,
      id: `${task.id} ${place}`,
      label: heading(task),
      description: words,
      tooltip,
      look,
      goTo: { task: task.id, tab: 'waves' },
    };
  };
  const reviews = (here: (wave: number | null) => boolean): Row[] =>
    state.reviews
      .filter(({ wave }) => here(wave))
      .flatMap(({ task, fix }) => (fix ? [task, fix] : [task]).map((each) => taskRow(each)));
  const waves = state.waves.map((wave): Row => ({
    project,
    id: `wave ${wave.number}`,
    label: waveName(wave.number),
    folded: !isUnfinished(wave),
    description:
      wave.pieces.length > 0
        ? `${doneAmong(wave.pieces)} of ${wave.pieces.length} done`
        : `checks ${wave.together}`,
    children: [
      ...[...wave.pieces, ...(wave.fix ? [wave.fix] : [])].map(taskRow),
      ...reviews((number) => number === wave.number),
    ],
  }));
  const waiting: Row = {
    project,
    id: 'waiting',
    label: 'Waiting on you',
    description: String(state.waiting.length),
    look: STATUS_STYLES['needs-you'],
    goTo: { tab: 'decisions' },
  };
  return [
    ...(state.waiting.length > 0 ? [waiting] : []),
    ...(state.planner ? [taskRow(state.planner)] : []),
    ...waves,
    ...state.removed.map(taskRow),
    ...state.earlierWork.map(taskRow),
    ...reviews((wave) => !state.waves.some(({ number }) => number === wave)),
    ...(state.proof?.fix ? [taskRow(state.proof.fix)] : []),
  ];
}

function itemFor(row: Row): vscode.TreeItem {
  const { project, id, label, description, tooltip, look, children, folded } = row;
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  return {
    label,
    description,
    tooltip,
    id: `${project.folder.uri.toString()} ${id} ${folded}`,
    collapsibleState: children?.length ? (folded ? Collapsed : Expanded) : None,
    iconPath: look && new vscode.ThemeIcon(look.icon, new vscode.ThemeColor(COLOURS[look.tone])),
    command: row.goTo && { command: 'brigade.reveal', title: 'Show on the board', arguments: [row] },
    accessibilityInformation: { label: `${label}, ${description}` },
  };
}
