import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { processesWith } from '#testing/sandbox';
import { command, testWorkspace } from '#testing/workspace';
import { overlayWorks, runSandboxed } from './sandbox/sandbox';
import { dismissSpares } from './spare';

vi.mock('./sandbox/sandbox', { spy: true });

test('a command in a spare sandbox sees its own tree, input and variables, and nothing of the last run', async ({
  skip,
}) => {
  const { workspace, options, baseline, treeOf, write } = await testWorkspace({
    files: { 'old/a': 'a', 'src/b': 'b', swap: 's' },
  });
  skip(!process.env.CI && !(await overlayWorks(options.folder)), 'this machine has no overlays');
  const mark = randomUUID();
  const run = `find . ~ /tmp -type f | sort | xargs; cat src/b -; echo " $TURN"; touch left ~/left /tmp/${mark}`;
  const sparesUsed = () => vi.mocked(runSandboxed).mock.calls.filter(([, ahead]) => ahead).length;
  // On a busy machine a spare may lapse before its turn.
  for (let turn = 1; sparesUsed() < 3; turn++) {
    const change = await write(baseline, {
      'old/a': null,
      'src/b': `b${turn}`,
      swap: null,
      [`swap/${turn}`]: '',
    });
    const result = await workspace.run(
      await treeOf(change),
      command(run, { stdin: ` in${turn}`, env: { TURN: String(turn) } }),
    );
    expect(result).toMatchObject({
      failure: null,
      output: `./src/b ./swap/${turn}\nb${turn} in${turn} ${turn}\n`,
    });
  }
  await dismissSpares();
  expect(processesWith(mark)).toEqual([]);
  expect(readdirSync(join(options.folder, 'temporary'))).toEqual([]);
});
