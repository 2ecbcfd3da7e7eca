import { type ReactNode, useState } from 'react';
import { clock } from '../../src/model/display/format';
import { GATE_NAMES } from '../../src/model/display/holds';
import type { Proposal, RunForm } from '../../src/model/protocol';
import { APPROVALS } from '../../src/model/route';
import { MOST_WORKERS, type PreflightRow, type Run, type RunOptions, USUAL_RUN } from '../../src/model/run';
import { Icon, Notice } from '../controls';
import { send, useNow } from '../host';
import { readBudget } from '../../src/model/budget';
import { deadlineWords, readDeadline } from '../../src/model/deadline';
import { budgetWords } from '../../src/model/display/cost';

/** The confirmation screen before an unattended run. */
export function RunScreen({
  proposal: { rows, error, budget, proposedBudget, starting },
  earlier,
}: {
  proposal: Proposal;
  earlier: Run | null;
}): ReactNode {
  const cancel = (): void => send({ type: 'cancel-run' });
  const start = (data: FormData): void => {
    const field = (name: string): string => (data.get(name) as string | null) ?? '';
    const permissionMode = field('permissionMode') as RunForm['permissionMode'];
    send({
      type: 'start-run',
      form: {
        workers: Number(field('workers')),
        budget: field('budget'),
        until: field('until'),
        permissionMode,
        codex: data.has('codex'),
        approvals: APPROVALS.filter((approval) => field(approval) === 'approve'),
        wrongHolds: APPROVALS.filter((approval) => field(approval) === 'wrong'),
      },
    });
  };
  return (
    <main onKeyDown={({ key }) => key === 'Escape' && cancel()}>
      <form
        className="empty run-screen"
        onSubmit={(event) => {
          event.preventDefault();
          start(new FormData(event.currentTarget));
        }}
      >
        <h1>Run unattended</h1>
        <p className="quiet">
          Brigade plans, builds, checks, commits and reviews with nobody watching, and goes on if you close
          this window. It ships nothing that you have not approved.
        </p>
        {!rows && !error && <p role="status">Looking at this workspace…</p>}
        <dl className="terms">
          {rows
            ?.filter(({ field }) => !field)
            .map(({ name, commands = [], lines, warning, gate, choice }, place) => (
              <div key={`${name} ${place}`}>
                <dt className={warning ? 'warn' : 'quiet'}>
                  {warning && <Icon name="warning" />} {name}
                </dt>
                <dd>
                  {commands.map((command) => (
                    <p key={command}>
                      <code>{command}</code>
                    </p>
                  ))}
                  {lines.map((line, index) => (
                    <p key={index}>{line}</p>
                  ))}
                  {choice && (
                    <button
                      type="button"
                      className="link"
                      onClick={() => send({ type: 'place-run', here: choice === 'here' })}
                    >
                      {choice === 'here' ? 'Work here instead' : 'Work in a folder of its own instead'}
                    </button>
                  )}
                  {gate && <HoldChoice {...gate} />}
                </dd>
              </div>
            ))}
        </dl>
        {rows && (
          <Limits
            usual={earlier?.options ?? USUAL_RUN}
            budget={budget ?? String(earlier?.options.budget ?? proposedBudget ?? '')}
            codex={rows.some(({ field }) => field === 'codex')}
          />
        )}
        {error && <Notice tone="bad">{error}</Notice>}
        <div className="buttons">
          {rows && (
            <button type="submit" className="button primary" aria-disabled={starting}>
              <Icon name="run-all" /> {starting ? 'Starting…' : 'Start the run'}
            </button>
          )}
          <button type="button" className="button" onClick={cancel}>
            Cancel
          </button>
        </div>
      </form>
    </main>
  );
}

function HoldChoice({ approval, mayBeWrong }: NonNullable<PreflightRow['gate']>): ReactNode {
  const choices = [
    ['hold', 'Keep it held'],
    ['approve', `Approve ${GATE_NAMES[approval]}`],
    ...(mayBeWrong ? [['wrong', 'The goal does not ask for that']] : []),
  ];
  return (
    <div
      className="row wrap facts choices"
      role="radiogroup"
      aria-label={`The hold on ${GATE_NAMES[approval]}`}
    >
      {choices.map(([value, label]) => (
        <label key={value} className="row">
          <input type="radio" name={approval} value={value} defaultChecked={value === 'hold'} /> {label}
        </label>
      ))}
    </div>
  );
}

/** The form fields for a run's limits. `usual` and `budget` give their starting values. */
function Limits({ usual, budget, codex }: { usual: RunOptions; budget: string; codex: boolean }): ReactNode {
  const now = useNow(true);
  const left = (usual.until ?? 0) - now;
  return (
    <>
      <div className="fields">
        <label>
          Workers
          <input
            name="workers"
            type="number"
            autoFocus
            required
            min={1}
            max={MOST_WORKERS}
            defaultValue={usual.workers}
          />
        </label>
        <TypedField
          name="budget"
          label="Budget in $"
          placeholder="none"
          first={budget}
          reading={(text) => budgetWords(readBudget(text))}
        />
        <TypedField
          name="until"
          label="Until"
          placeholder="07:00 or 8h"
          first={usual.until && left > 60_000 && left < 24 * 3_600_000 ? clock(usual.until) : ''}
          reading={(text) => deadlineWords(readDeadline(text, now), now)}
        />
        <label className="wide">
          {' '}
          Permission mode
          <select name="permissionMode" defaultValue={usual.permissionMode}>
            <option value="auto">auto: Claude Code judges each command</option>
            <option value="acceptEdits">acceptEdits: edits, simple commands and checks</option>
            <option value="manual">manual: only its own files and checks</option>
          </select>
        </label>
      </div>
      <p className="quiet">What a worker would ask your permission for is denied, and listed for you.</p>
      {codex && (
        <label className="row top">
          <input name="codex" type="checkbox" />
          <span>
            Let Codex review, and work while Claude’s window is spent. This sends your code to OpenAI.
          </span>
        </label>
      )}
    </>
  );
}

/** A field for free text, with a line that says how Brigade reads it. `reading` throws if it cannot. */
function TypedField(props: {
  name: string;
  label: string;
  placeholder: string;
  first: string;
  reading: (text: string) => string;
}): ReactNode {
  const { name, label, placeholder, first, reading } = props;
  const [text, setText] = useState(first);
  let words: string;
  try {
    words = text.trim() && reading(text);
  } catch {
    words = 'not understood';
  }
  return (
    <div>
      <label>
        {label}
        <input
          name={name}
          placeholder={placeholder}
          value={text}
          aria-describedby={`${name}-reading`}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
      <p id={`${name}-reading`} className="quiet reading" role="status">
        {words}
      </p>
    </div>
  );
}
