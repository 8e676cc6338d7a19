import { expect, test } from 'vitest';
import { head, tail } from './format';

test.each([head, tail])('%o keeps to its length, and never cuts a character in two', (cut) => {
  for (const length of [0, 1, 2, 3, 4, 4.5, 5]) {
    const text = cut('😀😀😀', length);
    expect(text.isWellFormed()).toBe(true);
    expect(text.length).toBeLessThanOrEqual(Math.max(1, length));
  }
});
