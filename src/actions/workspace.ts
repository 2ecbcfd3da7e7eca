/** What the doors need from the disk before they have a job to look at. */
export { exists, filesAt, readText } from '../repo/files';
export { commandFolder } from '../repo/runtime';
export { isInside } from '../repo/platform';
export { watchJournal } from '../repo/watch';
export { isTrusted, trust } from '../repo/trust';
export { findWorkspace, openWorkspace, realTarget, slashed, type Workspace } from '../repo/workspace';
