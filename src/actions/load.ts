// Apart from the other actions, so that the command line's starter stays small.
export { load } from '../repo/load';
