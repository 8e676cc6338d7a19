import { expect, test } from 'vitest';
import { sandboxWith } from '#testing/sandbox';

test('the files copied into /etc cannot be written, and one that a study opens covers ours', async () => {
  const { run } = sandboxWith();
  expect((await run('echo x >> /etc/passwd')).output).toContain('Read-only file system');
  const opened = await run('grep -c ^root: /etc/group', { spec: { readOnly: ['/etc/group'] } });
  expect(opened.stdout).toBe('1\n');
});

test('a variable keeps its quotes and line breaks, and a command hears an interrupt', async () => {
  const { run } = sandboxWith();
  const value = `it's "$HOME"\n\n  \\n \`id\`\n`;
  expect((await run('printf %s "$VALUE"', { env: { VALUE: value } })).stdout).toBe(value);
  expect((await run('kill -INT $$; echo deaf')).failure).toBe('exited with 130 (SIGINT)');
});
