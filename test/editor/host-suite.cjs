// Runs inside the editor's extension host.
const assert = require('node:assert/strict');
const vscode = require('vscode');

exports.run = async () => {
  const { until } = await import('../../tools/until.mjs');
  const run = vscode.commands.executeCommand;
  const extension = vscode.extensions.getExtension('brigade.brigade');
  await until('.brigade/ to activate Brigade', () => extension.isActive);
  const registered = await vscode.commands.getCommands();
  for (const { command } of extension.packageJSON.contributes.commands)
    assert.ok(registered.includes(command), command);

  const folder = vscode.workspace.workspaceFolders[0].uri;
  const file = vscode.Uri.joinPath(folder, 'src/02.txt');
  const progress = async () =>
    (await vscode.workspace.fs.readFile(vscode.Uri.joinPath(folder, '.brigade/progress.md'))).toString();
  await run('brigade.act', folder.toString(), { verb: 'start', task: '01' });
  assert.deepEqual(
    vscode.window.terminals.map(({ name }) => name),
    ['Piece 01 · sonnet'],
  );
  await until('the piece to fail', async () => (await progress()).includes('Outcome: failed'));

  const warning = await until('the warning', () => vscode.languages.getDiagnostics(file)[0]);
  assert.equal(warning.message, 'Piece 01 changed src/02.txt, which belongs to piece 02.');
  assert.deepEqual([warning.range.start.line, warning.range.end.line], [1, 1]);

  await vscode.window.showTextDocument(file);
  const fixes = await until('the quick fixes', async () => {
    const offered = await run('vscode.executeCodeActionProvider', file, warning.range, 'quickfix').then(
      null,
      () => [],
    );
    return offered.length > 0 && offered;
  });
  assert.deepEqual(
    fixes.map(({ title }) => title),
    ['Diff', 'Revert', 'Grant to 01', 'That was me'],
  );
  await run(fixes[1].command.command, ...fixes[1].command.arguments);
  await until('the warning to go', () => vscode.languages.getDiagnostics(file).length === 0);
};
