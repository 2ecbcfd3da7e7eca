import type { ReactNode } from 'react';
import { belongsTo, count, listed } from '../../src/model/display/format';
import { grantSteps, strayGroups, straySteps } from '../../src/model/display/shared-steps';
import type { Task } from '../../src/model/state';
import { Icon, Link, Steps } from '../controls';

/** What a task changed, or tried to change, outside its files. Each group lists up to `most` files singly. */
export function Strays({ task, most }: { task: Task; most: number }): ReactNode {
  const { strays, refused, reverted } = task;
  return (
    <>
      {strays.length > 0 && (
        <p className="warn">
          <Icon name="warning" /> {count(strays.length, 'file')} it does not own
        </p>
      )}
      {strayGroups(task).map(({ by, strays }) => (
        <div key={by} className="notice warn-edge" role="group" aria-label="Stray">
          {strays.slice(0, most).map(({ path, owners }) => (
            <div key={path} className="stack">
              <p>
                <Link intent={{ verb: 'show-diff', task: task.id, paths: [path] }}>
                  <code>{path}</code>
                </Link>{' '}
                {belongsTo(owners)}.
              </p>
              {strays.length > 1 && most > 2 && <Steps steps={straySteps(task, [path])} />}
            </div>
          ))}
          {strays.length > most && <p>And {strays.length - most} more.</p>}
          <p className="quiet clamp">
            {by ? (
              <>
                Changed by <code>{by}</code>
              </>
            ) : (
              'Brigade cannot tell who made this change.'
            )}
          </p>
          <Steps
            steps={straySteps(
              task,
              strays.map(({ path }) => path),
            )}
          />
        </div>
      ))}
      {refused.slice(0, most).map((write) => (
        <div key={write.path} className="notice warn-edge" role="group" aria-label="Refused edit">
          <p>
            It wants to change <code>{write.path}</code>, which {belongsTo(write.owners)}.
          </p>
          <Steps steps={grantSteps(task, write)} primary />
        </div>
      ))}
      {task.allows.includes('restore') &&
        reverted.slice(0, most).map((paths, index) => (
          <p key={index} className="quiet">
            Reverted <code>{listed(paths)}</code>.{' '}
            <Link intent={{ verb: 'restore', task: task.id, paths }}>Undo revert</Link>
          </p>
        ))}
    </>
  );
}
