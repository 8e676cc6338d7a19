import { LRUCache } from 'lru-cache';
import picomatch from 'picomatch/posix';

/** Each proposal asks about the same globs. */
const matchers = new LRUCache<string, (path: string) => boolean>({
  max: 1000,
  memoMethod: (name) => picomatch([name, `${name}/**`], { dot: true }),
});

function covers(globs: string[]): (path: string) => boolean {
  const names = globs.map((glob) => (glob === '.' ? '**' : glob.replace(/\/+$/, '')));
  const matches = names.map((name) => matchers.memo(name));
  // The literal test serves names such as app/[id]/page.tsx, which a glob reads as a character class.
  return (path) =>
    matches.some((test) => test(path)) || names.some((name) => `${path}/`.startsWith(`${name}/`));
}

/** Whether a path may be edited. A folder's name covers all below it, and a leading ! excludes. */
export function editableBy(patterns: string[]): (path: string) => boolean {
  const allowed = covers(patterns.filter((pattern) => !pattern.startsWith('!')));
  // `!/tests`, as .gitignore has it, would else exclude nothing.
  const excluded = covers(
    patterns.filter((pattern) => pattern.startsWith('!')).map((glob) => glob.replace(/^!\/?/, '')),
  );
  return (path) => allowed(path) && !excluded(path);
}
