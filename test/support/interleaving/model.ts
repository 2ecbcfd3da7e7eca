// What must be true after each step. Every line in the project is unique and says who wrote it, so the model
// needs none of Brigade's own reasoning.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { finalReview, tasksOf } from '../../../src/model/queries';
import { isDone } from '../../../src/model/state';
import { filesIn, linesOf } from './person';

const wordsIn = (text, kind) => text.match(new RegExp(`\\b${kind}-[\\w-]+`, 'g')) ?? [];
const textOf = (files) =>
  Object.values(files)
    .map(({ text }) => text)
    .join('');

export class Model {
  /** The lines that each task has written since it was last undone. */
  written = new Map();
  /** Workers' lines that later workers have replaced, and those that the person has taken out. */
  superseded = new Set();
  removedByPerson = new Set();
  /** For each file that one task alone has changed: that task, and the file as it found it. */
  pristine = new Map();
  touched = new Set();
  /** The job's lines that the reviewer was given. */
  reviewed = [];

  constructor(workspace, git) {
    Object.assign(this, { root: workspace.root, state: workspace.repo.state, git });
  }

  files = () => filesIn(this.root);
  head = () => this.git('rev-parse', 'HEAD').trim();
  textAt = (commit) => this.git('grep', '-h', '', commit, '--', '.', ':!.brigade');
  linesInFiles = () => wordsIn(textOf(this.files()), 'work');
  changedPaths = (before, after) =>
    Object.keys({ ...before, ...after }).filter((path) => !isDeepStrictEqual(before[path], after[path]));

  /** A task starts afresh. What it has left in the files is now the person's. */
  forget(task) {
    for (const [path, known] of this.pristine) if (known?.task === task) this.pristine.set(path, null);
    this.written.delete(task);
  }

  afterPerson(before) {
    const after = this.files();
    for (const path of this.changedPaths(before, after)) this.pristine.set(path, null);
    const now = this.linesInFiles();
    for (const line of wordsIn(textOf(before), 'work'))
      if (!now.includes(line)) this.removedByPerson.add(line);
  }

  /** A worker's tool call in the checkout, or a landing, has changed the files. */
  afterWork(task, before) {
    for (const path of this.changedPaths(before, this.files())) {
      const known = this.pristine.get(path);
      const isUntouched = !wordsIn(before[path]?.text ?? '', 'work').length && !this.touched.has(path);
      if (known?.task !== task) this.pristine.set(path, isUntouched ? { task, file: before[path] } : null);
      this.touched.add(path);
    }
  }

  /** Each byte of the person's is in place or, with their word, in a folder of replaced files. */
  checkBytes(before, intent) {
    const after = this.files();
    const replaced = join(this.state, 'replaced');
    for (const [path, { text, mode }] of Object.entries(before)) {
      const lost = linesOf(text).filter(
        (line) => line.includes('user-') && !after[path]?.text.includes(line),
      );
      // Revert and Undo give back the endings that a worker has changed, and Undo revert brings its damage back.
      const isBack = (line) =>
        /revert|undo/.test(intent.verb) &&
        wordsIn(after[path]?.text ?? '', 'user').includes(wordsIn(line, 'user')[0]);
      if (intent.discardMine || intent.verb === 'restore') {
        const kept = existsSync(replaced) ? Object.values(filesIn(replaced)) : [];
        assert.ok(
          lost.length === 0 || kept.some((file) => file.text === text && file.mode === mode),
          `${path} is not kept.`,
        );
      } else
        assert.deepEqual(
          lost.filter((line) => !isBack(line)),
          [],
          `${path} has lost lines of the person's.`,
        );
      if (after[path] && !/revert|undo|restore/.test(intent.verb))
        assert.equal(after[path].mode, mode, `${path} has a new mode.`);
    }
  }

  /** Revert and Undo take a worker's lines out, and give back the very file that it found. */
  checkTakenOut(task, paths) {
    const after = this.files();
    for (const path of paths) {
      const left = wordsIn(after[path]?.text ?? '', 'work').filter((line) =>
        this.written.get(task)?.has(line),
      );
      const known = this.pristine.get(path);
      if (known?.task === task) assert.deepEqual([path, after[path]], [path, known.file]);
      if (known) assert.deepEqual(left, [], `${path} still has the worker's lines.`);
      this.pristine.set(path, null);
    }
  }

  /** No commit of Brigade's holds a line of the person's without their word, or text that is no longer there. */
  checkCommits(from, intent) {
    if (this.head() === from) return;
    const patch = this.git('log', '-p', '--format=', `${from}..HEAD`, '--', '.', ':!.brigade');
    const [added, removed] = [/^\+.*/gm, /^-.*/gm].map((sign) => (patch.match(sign) ?? []).join('\n'));
    const isNew = (kind) => wordsIn(added, kind).filter((line) => !wordsIn(removed, kind).includes(line));
    assert.doesNotMatch(added, /local |\.env|sqlite/);
    if (!intent.commitMine) assert.deepEqual(isNew('user'), [], "A commit holds the person's lines.");
    const there = this.linesInFiles();
    const gone = isNew('work').filter((line) => !there.includes(line) && !this.superseded.has(line));
    assert.deepEqual(gone, [], 'A commit holds lines that are no longer in the files.');
  }

  /** Every verified, committed and CLEAN agrees with git. */
  checkState(state) {
    const [there, inHead] = [this.linesInFiles(), wordsIn(this.textAt('HEAD'), 'work')];
    for (const { id, status, committed, commit, hasChange, changedSince, discarded } of tasksOf(state)) {
      if (!hasChange || !this.written.has(id) || !(isDone(status) || discarded)) continue;
      const lines = [...this.written.get(id)].filter(
        (line) => line.includes('-own-') && !this.superseded.has(line),
      );
      const present = lines.filter((line) => there.includes(line));
      const isIntact = !lines.some((line) => this.removedByPerson.has(line));
      if (committed === 'yes' && isIntact)
        assert.deepEqual(
          present.filter((line) => !inHead.includes(line)),
          [],
          `${id} is not committed.`,
        );
      if (commit) {
        this.git('merge-base', '--is-ancestor', commit, 'HEAD');
        const held = wordsIn(this.textAt(commit), 'work');
        if (isIntact && committed === 'yes')
          assert.deepEqual(
            present.filter((line) => !held.includes(line)),
            [],
            `${commit} lacks ${id}.`,
          );
      }
      const isClean = () => this.git('status', '--porcelain', '--', 'a', 'b') === '';
      if (present.length > 0 && committed !== 'yes')
        assert.ok(!isClean(), `${id} is committed, and said not to be.`);
      if (discarded) assert.deepEqual(isIntact ? present : [], [], `${id} is not discarded.`);
      const isShared = tasksOf(state).some(
        (other) =>
          other.id !== id &&
          other.attempts.length > 0 &&
          other.owns.some((path) => path.startsWith('a/')) &&
          id === '01',
      );
      if (status === 'verified' && changedSince.length === 0 && isIntact && !isShared)
        assert.deepEqual(present, lines, `${id} is verified without its lines.`);
    }
    const review = finalReview(state);
    if (review.answer?.verdict === 'CLEAN' && isDone(review.task.status)) {
      const own = (lines) => [...new Set(lines.filter((line) => line.includes('-own-')))].sort();
      const missing = own(this.reviewed).filter((line) => !there.includes(line));
      assert.deepEqual(missing, [], 'CLEAN is about other work.');
      const built = [...this.written.values()].flatMap((lines) => [...lines]);
      const finished = tasksOf(state).every(({ status, role }) => role !== 'piece' || isDone(status));
      if (finished)
        assert.deepEqual(
          own(there).filter(
            (line) =>
              built.includes(line) && !this.reviewed.includes(line) && !this.removedByPerson.has(line),
          ),
          [],
          'CLEAN lacks work.',
        );
    }
  }

  /** What was pushed is the branch, with all finished work and none that was undone. */
  checkPushed(branch, finished, undone) {
    const [remote] = this.git('ls-remote', 'origin', `refs/heads/${branch}`).split('\t');
    assert.equal(remote, this.head());
    const [there, pushed] = [this.linesInFiles(), wordsIn(this.textAt(remote), 'work')];
    const wanted = finished
      .flatMap((id) => [...(this.written.get(id) ?? [])])
      .filter((line) => line.includes('-own-') && there.includes(line) && !this.removedByPerson.has(line));
    assert.deepEqual(
      wanted.filter((line) => !pushed.includes(line)),
      [],
      'The push lacks work.',
    );
    assert.deepEqual(
      undone.filter(
        (line) => pushed.includes(line) && !there.includes(line) && !this.removedByPerson.has(line),
      ),
      [],
      'The push has undone work.',
    );
  }
}
