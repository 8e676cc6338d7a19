import picomatch from 'picomatch/posix';

/** Whether a path may be edited. A folder's name covers all below it, and a leading ! excludes. */
export function editableBy(patterns: string[]): (path: string) => boolean {
  const covers = (globs: string[]): ((path: string) => boolean) => {
    const names = globs.map((glob) => (glob === '.' ? '**' : glob.replace(/\/+$/, '')));
    const matches = picomatch(
      names.flatMap((name) => [name, `${name}/**`]),
      { dot: true },
    );
    // The literal test serves names such as app/[id]/page.tsx, which a glob reads as a character class.
    return (path) => matches(path) || names.some((name) => `${path}/`.startsWith(`${name}/`));
  };
  const allowed = covers(patterns.filter((pattern) => !pattern.startsWith('!')));
  // `!/tests`, as .gitignore has it, would else exclude nothing.
  const excluded = covers(
    patterns.filter((pattern) => pattern.startsWith('!')).map((glob) => glob.replace(/^!\/?/, '')),
  );
  return (path) => allowed(path) && !excluded(path);
}
