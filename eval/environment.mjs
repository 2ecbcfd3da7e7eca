// The environment of a trial: the user's own, as it was before npm or a surrounding Claude Code added to it.
import { delimiter } from 'node:path';

/** These lead to this checkout, where the hidden tests are, or would override a session's flags. */
const INHERITED =
  /^(npm_\w+|INIT_CWD|(OLD)?PWD|_|GIT_(DIR|WORK_TREE|INDEX_FILE)|CLAUDECODE|CLAUDE_(PID|PROJECT_DIR)|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|CHILD_SESSION|EFFORT_LEVEL|SIMPLE)|BRIGADE_SESSION)$/;

/** `npm run` puts these first on PATH. This checkout's has a `claude`, which is the tests' and not the user's. */
const ADDED_BY_NPM = /(node_modules[\\/]\.bin|node-gyp-bin)$/;

export function trialEnvironment(env) {
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => !ADDED_BY_NPM.test(folder));
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !INHERITED.test(name))),
    PATH: folders.join(delimiter),
    // An update would change the set-up between two trials.
    DISABLE_AUTOUPDATER: '1',
  };
}
