// The words for what holds a piece back.
import type { Approval } from '../route';
import type { Gate, Hold } from '../state';
import { capitalised, piecesNamed } from './format';

export const GATE_NAMES: Record<Approval, string> = {
  'ship-approved': 'shipping',
  'destructive-approved': 'destructive work',
};

/** An approval as `brigade approve` takes it. */
export const APPROVAL_WORDS: Record<Approval, string> = {
  'ship-approved': 'ship',
  'destructive-approved': 'destructive',
};

export function gateWords({ approval, because, sentence }: Gate): string {
  // A sentence that is little more than those words stands in for them.
  const quoted = sentence && `"${sentence.replace(/\.$/, '')}"`;
  const cause = !quoted ? because : quoted.length > 2 * because.length ? `${because} in ${quoted}` : quoted;
  return `${capitalised(GATE_NAMES[approval])} is held for your approval, because of ${cause}.`;
}

export function holdWords(hold: Hold): string {
  switch (hold.kind) {
    case 'wave':
      return `Starts after wave ${hold.wave}.`;
    case 'needs':
      return `Starts after ${piecesNamed(hold.pieces)}.`;
    case 'file':
      return `Starts after piece ${hold.piece}, which has ${hold.path} first.`;
    case 'approval':
      return `Held until you approve ${GATE_NAMES[hold.approval]}.`;
    case 'problem':
      return hold.message;
    case 'no-prompt':
      return hold.after === null
        ? 'Use Next wave to have its prompt written.'
        : `Its prompt is written after wave ${hold.after}.`;
  }
}
