const MAX_PATH_BYTES = 1000;
const MAX_NAME_BYTES = 255;

/** Also the spellings that some file systems take for `.git`, all of which `git apply` refuses. */
export function isGitFolder(name: string): boolean {
  return /(^|\\)(\.git|git~1)[. ]*($|[\\:])/i.test(name);
}

/** Why no tree may hold this path; null when one may. */
export function pathFault(path: string): string | null {
  const names = path.split('/');
  const bytes = (text: string): number => new TextEncoder().encode(text).length;
  // Unpacked from an archive on Windows, a backslash divides names too.
  if (names.some((name) => name === '' || name === '.' || name.split('\\').includes('..'))) {
    return 'is not a plain path inside the repository';
  }
  if (names.some(isGitFolder)) return "lies in git's own folder";
  if (/[\0\uFFFD]/.test(path) || !path.isWellFormed()) return 'is not named in UTF-8 text';
  if (bytes(path) > MAX_PATH_BYTES || names.some((name) => bytes(name) > MAX_NAME_BYTES)) {
    return `is too long: a path may have ${MAX_PATH_BYTES} bytes and a name ${MAX_NAME_BYTES}`;
  }
  return null;
}

/** The folders above a path, outermost first, without the root. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export function byPath(first: { path: string }, second: { path: string }): number {
  return first.path < second.path ? -1 : Number(first.path > second.path);
}
