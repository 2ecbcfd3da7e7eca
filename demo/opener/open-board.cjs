// An extension for the example's profile only. Brigade opens its board on request, and an editor's command
// line cannot make one.
const vscode = require('vscode');

exports.activate = async ({ workspaceState }) => {
  // After a reload, the editor brings back the tabs as the person left them.
  if (workspaceState.get('opened')) return;
  await vscode.commands.executeCommand('brigade.openBoard');
  await workspaceState.update('opened', true);
  void offerReadme();
};

async function offerReadme() {
  const message = 'The model in this example is scripted. Its README says what to try.';
  if (!(await vscode.window.showInformationMessage(message, 'Open beside the board'))) return;
  const readme = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, 'README.md');
  await vscode.commands.executeCommand('vscode.open', readme, vscode.ViewColumn.Beside);
}
