// Runs in the extension host. code-server has no exit code to carry a suite's result, so it goes into a file.
const { renameSync, writeFileSync } = require('node:fs');

exports.run = async () => {
  const { BRIGADE_HOST_SUITE: suite, BRIGADE_HOST_RESULT: result } = process.env;
  let failure = null;
  try {
    await require(suite).run();
  } catch (error) {
    failure = error?.stack ?? String(error);
  }
  writeFileSync(`${result}.part`, JSON.stringify({ failure }));
  renameSync(`${result}.part`, result);
};
