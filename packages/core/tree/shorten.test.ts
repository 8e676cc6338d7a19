import { expect, test } from 'vitest';
import { shortenDiff } from './shorten';

const fileOf = (name, lines) =>
  `diff --git a/${name} b/${name}\n@@ -0,0 +1,${lines} @@\n${'+a line\n'.repeat(lines)}`;

test('a long file hides none of the files after it, and says where it is cut', () => {
  const shown = shortenDiff(fileOf('big', 5000) + fileOf('small', 2) + fileOf('huge', 9000), 3000);
  expect(shown.length).toBeLessThan(3300);
  expect(shown).toContain(fileOf('small', 2));
  expect(shown).toContain(fileOf('huge', 9000).slice(0, 500));
  expect(shown.match(/^\\ The rest/gm)).toHaveLength(2);
});
