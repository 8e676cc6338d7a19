import { expect, test } from 'vitest';
import { sharedRead } from './shared-read';

test('callers who come during a read share the next one, even if the first fails', async () => {
  const db = {};
  let reads = 0;
  async function read() {
    if (++reads === 1) throw new Error('The first fails.');
    return reads;
  }
  const answers = await Promise.allSettled([1, 2, 3].map(() => sharedRead(db, 'key', read)));
  expect(answers).toMatchObject([{ status: 'rejected' }, { value: 2 }, { value: 2 }]);
  expect(await sharedRead(db, 'key', read)).toBe(3);
});
