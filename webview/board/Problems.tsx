import type { ReactNode } from 'react';
import { count } from '../../src/model/display/format';
import type { Problem } from '../../src/model/job';
import { FileLink, Icon, Notice, Prose } from '../controls';

const MOST_SHOWN = 8;

export function Problems({ problems }: { problems: Problem[] }): ReactNode {
  if (problems.length === 0) return null;
  const errors = problems.filter(({ severity }) => severity === 'error');
  const sorted = [...errors, ...problems.filter(({ severity }) => severity !== 'error')];
  return (
    <Notice tone={errors.length > 0 ? 'bad' : 'warn'}>
      <strong>The plan has {count(problems.length, 'problem')}</strong>
      <ul className="plain">
        {sorted.slice(0, MOST_SHOWN).map(({ severity, file, line, message }, index) => (
          <li key={index}>
            <Icon name={severity} tone={severity === 'error' ? 'bad' : 'warn'} />{' '}
            <FileLink file={file} line={line} /> <Prose text={message} />
          </li>
        ))}
      </ul>
      {problems.length > MOST_SHOWN && <span>The Problems view lists all of them.</span>}
    </Notice>
  );
}
