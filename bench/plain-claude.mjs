// Runs `claude -p` as a person without Brigade would.

export const sentenceFor = (task, prompt) => `Do brigade ${task}: follow ${prompt}`;

export async function plainClaude(box, model, prompt) {
  const flags = ['--model', model, '--effort', 'medium', '--permission-mode', 'auto'];
  const { exitCode, stdout, stderr } = await box.claude(['-p', prompt, ...flags]);
  if (exitCode !== 0) throw new Error(`claude exited with ${exitCode}:\n${stdout}${stderr}`);
}
