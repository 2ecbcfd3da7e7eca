// What a scripted model can do in one turn. Paths are relative to the session's working directory.

export const say = (text) => ({ text });

export const bash = (command) => ({ tool: 'Bash', input: { command } });

export const read = (path) => ({ tool: 'Read', input: { file_path: path } });

export const write = (path, content) => ({ tool: 'Write', input: { file_path: path, content } });

export const edit = (path, from, to) => ({
  tool: 'Edit',
  input: { file_path: path, old_string: from, new_string: to },
});

/** Appends a worker's entry to progress.md. `task` is a piece's id, or `fix-` and a review's id. */
export function report(task, status = 'done') {
  const heading = task.startsWith('fix-') ? `Fix ${task.slice('fix-'.length)}` : `Piece ${task}`;
  return bash(`printf '\\n## ${heading}: work\\n- Status: ${status}\\n' >> .brigade/progress.md`);
}
