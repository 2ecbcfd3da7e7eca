// Derives the gates: the approvals that a job waits for, and the pieces that they hold back.
import { approvalsOf, type History } from '../history/job-history';
import type { Job, Piece } from '../model/job';
import { type Approval, APPROVALS } from '../model/route';
import type { Gate } from '../model/state';

const RAISED_BY: Record<Approval, string> = {
  'ship-approved': 'ship-requested',
  'destructive-approved': 'destructive-op',
};

/** The approvals that the job waits for. A piece that ships is held even without a route, as on a clone. */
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

/** Whether the gate holds the piece back. A piece that names no stages may be the destructive one. */
export function holdsPiece(gate: Gate, { covers }: Piece, job: Job): boolean {
  const held = (stages: string[]): boolean => stages.some((stage) => gate.stages.includes(stage));
  if (gate.approval === 'ship-approved') return held(covers);
  return covers.length === 0 || held(covers) || !job.pieces.some((piece) => held(piece.covers));
}
