// The words for what holds a piece back.
import type { Approval } from '../route';
import type { Hold } from '../state';

export const GATE_NAMES: Record<Approval, string> = {
  'ship-approved': 'shipping',
  'destructive-approved': 'destructive work',
};

/** An approval as `brigade approve` takes it. */
export const APPROVAL_WORDS: Record<Approval, string> = {
  'ship-approved': 'ship',
  'destructive-approved': 'destructive',
};

export function holdWords(hold: Hold): string {
  switch (hold.kind) {
    case 'wave':
      return `Starts after wave ${hold.wave}.`;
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
