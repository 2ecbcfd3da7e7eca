import type { ReactNode } from 'react';
import { type Route, routeSections } from '../../src/model/route';
import { Icon, Section } from '../controls';

export function RouteView({ route }: { route: Route }): ReactNode {
  return (
    <Section title="Route">
      <p className="quiet">
        What the plan has to cover, going by the words of the goal. Anything held waits for your approval.
      </p>
      <dl className="terms">
        {routeSections(route, 'Step').map(({ name, held, rows }) => (
          <div key={name}>
            {/* The plan has waves of its own, which these are not. */}
            <dt className={held ? 'warn' : 'quiet'}>
              {held && <Icon name="lock" />} {name}
            </dt>
            <dd className="row wrap">
              {rows.map(([label, why]) => (
                <span key={label} className="chip">
                  {label} <span className="quiet">{why}</span>
                </span>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
