export const CUT = "\\ The rest of this file's diff is too long to show. The exported patch holds all of it.";

/** A diff for reading, of about `length` characters at most. Every file stays in it, and says if it is cut. */
export function shortenDiff(diff: string, length: number): string {
  if (diff.length <= length) return diff;
  const files = diff.split(/(?<=\n)(?=diff --git )/);
  const share = length / files.length;
  let spare = files.reduce((sum, file) => sum + Math.max(0, share - file.length), 0);
  return files
    .map((file) => {
      const room = Math.min(file.length, share + spare);
      spare -= Math.max(0, room - share);
      if (room === file.length) return file;
      const firstHunk = /\n@@.*\n/.exec(file);
      const header = firstHunk ? firstHunk.index + firstHunk[0].length : file.indexOf('\n') + 1;
      return `${file.slice(0, Math.max(header, file.lastIndexOf('\n', room) + 1))}${CUT}\n`;
    })
    .join('');
}
