import type { ReactNode } from 'react';
import { findingsOfJob, resultWords } from '../../src/model/display/check-summary';
import { dollars, duration } from '../../src/model/display/format';
import { heading, STATUS_STYLES } from '../../src/model/display/status-style';
import { beforeGoingOn, outcomeOf, verdictOf } from '../../src/model/display/summary';
import type { ToPage } from '../../src/model/protocol';
import {
  costOf,
  finalReview,
  isBlockingFailure,
  standInOf,
  tasksOf,
  timeOf,
  worksOnFiles,
} from '../../src/model/queries';
import { isLive } from '../../src/model/run';
import type { State, Task } from '../../src/model/state';
import { Icon, Link, Section, Steps } from '../controls';
import { Checklist } from '../verdict/Checklist';
import { Findings, ProjectChecks } from './Checks';
import { Decided, WaitingOnYou } from './Decisions';
import { YourSteering } from './Steering';
import { TaskLink } from './selection';
import { spendingTable } from '../../src/model/display/cost';

export function Report({ state, finished, jobSteps }: ToPage): ReactNode {
  const [first, ...rest] = outcomeOf(state, finished);
  const tasks = tasksOf(state).filter(worksOnFiles);
  const final = finalReview(state);
  const live = isLive(state.run);
  const green = finished && findingsOfJob(state, 'doubts').length === 0;
  return (
    <div className="page">
      <section className="stack outcome" aria-label="Outcome">
        <h2>
          <Icon
            name={green ? 'pass-filled' : live ? 'run-all' : 'warning'}
            tone={green ? 'good' : live ? 'busy' : 'warn'}
          />{' '}
          {first}
        </h2>
        {rest.map((line) => (
          <p key={line}>{line}</p>
        ))}
        {state.run?.mishaps.map((note) => (
          <p key={note} className="quiet">
            {note}
          </p>
        ))}
      </section>
      {final && <Checklist review={final} />}
      <Findings state={state} kind="doubts" />
      <WaitingOnYou state={state} />
      <YourSteering state={state} />
      <Decided state={state} />
      {tasks.length > 0 && (
        <Section title="Pieces">
          <table className="report">
            <thead>
              <tr>
                {['Piece', 'Status', 'Commit', 'Check', 'Attempts', 'Time', 'Cost'].map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {tasks.map((task, place) => (
                <PieceRow key={`${task.id} ${place}`} task={task} />
              ))}
            </tbody>
          </table>
        </Section>
      )}
      <Cost state={state} />
      <ProjectChecks state={state} />
      <Findings state={state} kind="remarks" />
      <Section title="Verdict">
        {state.reviews.map((review) => (
          <p key={review.id}>
            {review.task.title}: {verdictOf(review)}.{' '}
            {review.answer && (
              <Link intent={{ verb: 'show-verdict', task: review.task.id }}>Show verdict</Link>
            )}
          </p>
        ))}
      </Section>
      {!live && (
        <Section title="How to go on">
          <p>
            {finished
              ? 'Finish job shows the pull request text, and lets you push the branch and open the pull request.'
              : `${beforeGoingOn(state)}When the run goes on, nothing verified is done again.`}
          </p>
          <Steps steps={jobSteps.slice(0, 1)} />
        </Section>
      )}
    </div>
  );
}

function Cost({ state }: { state: State }): ReactNode {
  const [head, ...rows] = spendingTable(state);
  return (
    head && (
      <Section title="Cost at list price">
        <table id="cost" className="cost">
          <thead>
            <tr>
              {head.map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([role, ...costs]) => (
              <tr key={role}>
                <th scope="row">{role}</th>
                {costs.map((cost, column) => (
                  <td key={column}>{cost}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Section>
    )
  );
}

function PieceRow({ task }: { task: Task }): ReactNode {
  const { icon, tone, words } = STATUS_STYLES[task.status];
  const [cost, started] = [costOf(task.attempts), task.attempts.length > 0];
  return (
    <tr>
      <th scope="row">
        <TaskLink id={task.id}>{heading(task)}</TaskLink>
      </th>
      <td className={`${tone} unbroken`}>
        <Icon name={icon} /> {words}
      </td>
      <td className="unbroken">
        <code>{task.commit}</code>
      </td>
      <td className="whole">
        {task.checkRuns.map((run) => (
          <p key={run.command}>
            <code>{run.command}</code>{' '}
            <span
              className={
                isBlockingFailure(run)
                  ? 'bad'
                  : run.exit === 0 && task.status !== 'unproven'
                    ? 'good'
                    : 'quiet'
              }
            >
              {resultWords(run)}
            </span>
          </p>
        ))}
      </td>
      <td>
        {task.attempts.map((attempt) => standInOf(attempt) ?? attempt.model).join(' → ')}
        {task.attempts.map(
          ({ model, failure, startedAt }) =>
            failure && (
              <p key={startedAt} className="quiet">
                On {model}: {failure}
              </p>
            ),
        )}
      </td>
      <td className="unbroken">{started && duration(timeOf(task))}</td>
      <td className="unbroken">{cost === null ? started && 'unknown' : dollars(cost)}</td>
    </tr>
  );
}
