import { approvalsOf, type History } from '../history/job-history';
import type { Job, Piece } from '../model/job';
import { type Approval, APPROVALS } from '../model/route';
import type { Gate } from '../model/state';

const RAISED_BY: Record<Approval, string> = {
  'ship-approved': 'ship-requested',
  'destructive-approved': 'destructive-op',
};

/** A plan that ships is held even where this machine never saw its route, as on a teammate's clone. */
export function gatesOf(job: Job, history: History): Gate[] {
  const route = history.brief?.route;
  const shipper = job.pieces.find(({ covers, reported }) => covers.includes('ship') && reported !== 'done');
  const held = { ...(shipper && { ship: ['ship-approved'] }), ...route?.held };
  return APPROVALS.filter((approval) => !approvalsOf(history).includes(approval)).flatMap((approval) => {
    const stages = Object.entries(held).flatMap(([stage, awaited]) =>
      awaited.includes(approval) ? stage : [],
    );
    const words = route?.raisedBy[RAISED_BY[approval]];
    const because = words ? `"${words}"` : `piece ${shipper?.id}`;
    return stages.length > 0 ? { approval, stages, because } : [];
  });
}

/** A piece that does not say what it covers may be the destructive one. */
export function holdsPiece(gate: Gate, { covers }: Piece, job: Job): boolean {
  const held = (stages: string[]): boolean => stages.some((stage) => gate.stages.includes(stage));
  if (gate.approval === 'ship-approved') return held(covers);
  return covers.length === 0 || held(covers) || !job.pieces.some((piece) => held(piece.covers));
}
