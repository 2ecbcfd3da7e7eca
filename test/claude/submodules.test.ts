import { expect, test } from 'vitest';
import { bash, write } from '../../tools/steps.mjs';
import { good, piece, project, worker } from '../support/job';

const OWNS_IT = { owns: ['src/01.txt', 'vendor/'] };
/** Scripts, so that only the audit can tell what they do. */
const SCRIPTS = {
  'move.sh': 'git -C vendor/lib checkout -q HEAD~1\n',
  'edit.sh': 'echo more >> vendor/lib/lib.sh\n',
  'commit.sh': 'sh edit.sh && git -C vendor/lib commit -qam More\n',
};

/** A project with the submodule `vendor/lib`, which has two commits. */
async function withSubmodule(pieces, scenes) {
  const box = await project({ pieces, scenes, files: SCRIPTS });
  const make = 'git init -q "$0" && cd "$0" && echo true > lib.sh && git add . && git commit -qm One';
  await box.run('sh', ['-c', `${make} && echo : >> lib.sh && git commit -qam Two`, `${box.root}/lib`]);
  box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', `${box.root}/lib`, 'vendor/lib');
  box.git('commit', '-qm', 'A submodule');
  return box;
}
const commitOf = (box, folder = '.') => box.git('-C', `${folder}/vendor/lib`, 'rev-parse', 'HEAD').trim();

test('a worktree has the submodules, and a piece that writes in one is not verified and keeps its work', async () => {
  const box = await withSubmodule(
    [
      piece('01', { checks: ['sh vendor/lib/lib.sh && test -s src/01.txt'] }),
      piece('02', { owns: ['src/02.txt', 'vendor/'] }),
    ],
    [worker('01', [good('01')]), worker('02', [good('02'), write('vendor/lib/new.sh', 'x\n')])],
  );
  await box.do('set', '02', '--owns', 'vendor/lib/new.sh');
  expect((await box.start('02')).stderr).toContain('inside the submodule vendor/lib');
  await box.do('set', '02', '--owns', 'src/02.txt', 'vendor/');

  await box.do('start', '--wave', '1');
  const { pieces } = await box.status();
  expect(pieces).toMatchObject([{ status: 'verified', worktree: null }, { status: 'conflict' }]);
  expect(box.read(`${pieces[1].worktree}/vendor/lib/new.sh`)).toBe('x\n');
});

test("a commit made in a worktree's submodule does not count as landed, and outlasts Undo", async () => {
  const box = await withSubmodule(
    [piece('01', OWNS_IT), piece('02')],
    [worker('01', [good('01'), bash('sh commit.sh')]), worker('02', [good('02')])],
  );
  const before = commitOf(box);
  await box.do('start', '--wave', '1');
  const { status, worktree } = await box.piece('01');
  expect(status).toBe('conflict');
  expect(commitOf(box)).toBe(before);
  await box.do('undo', '01');
  expect(box.git('-C', `${worktree}/vendor/lib`, 'log', '-1', '--format=%s')).toContain('More');
});

test.each(Object.keys(SCRIPTS))(
  '%s in a submodule that the piece does not own is a stray',
  async (script) => {
    const box = await withSubmodule([piece('01')], [worker('01', [good('01'), bash(`sh ${script}`)])]);
    const before = commitOf(box);
    await box.start('01');
    expect(await box.piece('01')).toMatchObject({ status: 'failed', strays: ['vendor/lib'] });
    expect((await box.do('revert', '01')).stderr).toContain(
      script === 'edit.sh' ? 'Put it back by hand' : `Put it back at commit ${before.slice(0, 12)}`,
    );
    box.git('-C', 'vendor/lib', 'checkout', '-qf', before);
    await box.do('check', '01');
    expect(await box.piece('01')).toMatchObject({ status: 'verified', strays: [] });
  },
);

test("a submodule that the person moves is no piece's", async () => {
  const box = await withSubmodule([piece('01', OWNS_IT)], [worker('01', [good('01')])]);
  const before = commitOf(box);
  await box.start('01');
  await box.run('sh', ['move.sh']);
  await box.do('check', '01');
  await box.do('commit', '01');
  expect(await box.piece('01')).toMatchObject({ status: 'verified', commit: expect.any(String) });
  expect(box.git('rev-parse', 'HEAD:vendor/lib').trim()).toBe(before);
});

test('a piece in the checkout commits its move of a submodule, and Undo waits until it is moved back', async () => {
  const box = await withSubmodule([piece('01', OWNS_IT)], [worker('01', [good('01'), bash('sh move.sh')])]);
  const before = commitOf(box);
  await box.start('01');
  await box.do('commit', '01');
  expect(commitOf(box)).not.toBe(before);
  expect(box.git('rev-parse', 'HEAD:vendor/lib').trim()).toBe(commitOf(box));

  expect((await box.do('undo', '01')).stderr).toContain(`Put it back at commit ${before.slice(0, 12)}`);
  expect(box.read('src/01.txt')).toBe('good\n');
  box.git('-C', 'vendor/lib', 'checkout', '-q', before);
  expect((await box.do('undo', '01')).stdout).toContain('is undone');
});
