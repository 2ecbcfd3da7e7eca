import { until } from '../../tools/until.mjs';

/** A check that passes at once, or hangs if the test has written `hang` in the sandbox's home. */
export const HANGS = 'test ! -e "$HOME/hang" || { touch "$HOME/hanging"; sleep 600; }';
export const hanging = (box) => until('the check to hang', () => box.exists(`${box.home}/hanging`));
