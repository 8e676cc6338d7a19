import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { until } from '#testing/belay';
import { processesWith, sandboxWith } from '#testing/sandbox';

test('a command that is repeated at once gets its own files and variables each time, and leaves no spare', async () => {
  const mark = randomUUID();
  for (const turn of ['1', '2', '3', '4', '5']) {
    const { run } = sandboxWith({ file: `file ${turn} ` });
    const command = `cat file; ls /tmp; echo $TURN; whoami; touch /tmp/${mark}`;
    expect(await run(command, { env: { TURN: turn } })).toMatchObject({
      failure: null,
      output: `file ${turn} ${turn}\nbelay\n`,
    });
  }
  await until(() => expect(processesWith(mark)).toEqual([]));
});

test('the files copied into /etc cannot be written, and one that a study opens covers ours', async () => {
  const { run } = sandboxWith();
  expect((await run('echo x >> /etc/passwd')).output).toContain('Read-only file system');
  const opened = await run('grep -c ^root: /etc/group', { spec: { readOnly: ['/etc/group'] } });
  expect(opened.stdout).toBe('1\n');
});
