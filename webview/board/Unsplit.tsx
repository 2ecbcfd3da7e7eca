// The board of a job that was done in one session, with no pieces.
import type { ReactNode } from 'react';
import { STATUS_STYLES } from '../../src/model/display/status-style';
import type { ToPage } from '../../src/model/protocol';
import { Icon, Prose, Steps } from '../controls';
import { Card, ReviewCards } from './Card';
import { ProofCards } from './Checks';
import { WaveCards } from './Waves';

export function Unsplit({ state, jobSteps }: ToPage): ReactNode {
  const [whole] = state.waves;
  const { icon, tone } =
    STATUS_STYLES[
      whole?.together !== 'passed' ? 'reported' : whole.doubts.length > 0 ? 'unproven' : 'verified'
    ];
  return (
    <div className="single">
      <article className="card" aria-label="Done in one session">
        <div className="row">
          <Icon name={icon} tone={tone} />
          <h2>Done in one session</h2>
        </div>
        <p className="quiet">The job was small enough that splitting it would only have cost more.</p>
        {whole && <p>Its checks: {whole.together}</p>}
        {whole?.doubts.map((doubt) => (
          <p key={doubt} className="warn">
            Unproven: <Prose text={doubt} />
          </p>
        ))}
        <Steps steps={jobSteps.filter(({ verb }) => verb === 'split')} />
      </article>
      {whole && <WaveCards wave={whole} />}
      {state.earlierWork.map((fix) => (
        <Card key={fix.id} task={fix} />
      ))}
      {state.reviews.map((review) => (
        <ReviewCards key={review.id} review={review} />
      ))}
      <ProofCards state={state} />
    </div>
  );
}
