/** What the doors need from the disk before they have a job to look at. */
export { exists, filesAt, readText } from '../repo/files';
export { commandFolder } from '../repo/runtime';
export { isInside } from '../repo/platform';
export { watchHead, watchJournal } from '../repo/watch';
export { isTrusted, trust } from '../repo/trust';
export { realTarget, slashed } from '../repo/paths';
export { findWorkspace, openWorkspace, type Workspace } from '../repo/workspace';
