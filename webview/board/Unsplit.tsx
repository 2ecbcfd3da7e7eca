import type { ReactNode } from 'react';
import { isLive } from '../../src/model/run';
import type { State } from '../../src/model/state';
import { Icon, Steps } from '../controls';
import { Card, ReviewCards } from './Card';
import { WaveCards } from './Waves';

export function Unsplit({ state }: { state: State }): ReactNode {
  const [whole] = state.waves;
  return (
    <div className="single">
      <article className="card" aria-label="Done in one session">
        <div className="row">
          <Icon
            name={whole?.together === 'passed' ? 'pass-filled' : 'pass'}
            tone={whole?.together === 'passed' ? 'good' : undefined}
          />
          <h2>Done in one session</h2>
        </div>
        <p className="quiet">The job was small enough that splitting it would only have cost more.</p>
        {whole && <p>Its checks: {whole.together}</p>}
        {!isLive(state.run) && <Steps steps={[{ verb: 'split', label: 'Split anyway' }]} />}
      </article>
      {whole && <WaveCards wave={whole} />}
      {state.earlierFixes.map((fix) => (
        <Card key={fix.id} task={fix} />
      ))}
      {state.reviews.map((review) => (
        <ReviewCards key={review.id} review={review} />
      ))}
    </div>
  );
}
