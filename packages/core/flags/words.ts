const FILLER = new Set(
  `a an the and or but if then than that this these those it its is are was be been to of in on at by for from with as
  into you your we our they their them not no do does can may will would should must always never all any each every
  please make sure when which so also only just there has have step`.split(/\s+/),
);

/** Lower-case words. In scripts without spaces, each character is one. */
export function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{sc=Latin}\p{N}]+|[\p{L}\p{M}]+/gu) ??
    []
  );
}

/** The words of a name in any case style: `valBpb` and `VAL_BPB` give the same. */
export function partsOf(name: string): string[] {
  return wordsOf(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'));
}

/** What texts are about: their telling words, cut short so that "approve" meets "approval". */
export function stemsOf(pieces: { text: string }[]): Set<string> {
  const words = pieces.flatMap(({ text }) => partsOf(text));
  return new Set(
    words
      .filter((word) => !FILLER.has(word) && !/^\d+$/.test(word))
      .map((word) => word.slice(0, 5).replace(/s$/, '')),
  );
}

/**
 * How much of what these pieces say is among `stems`, from 0 to 1: a high share means reworded, not deleted.
 * After changing a threshold on it, measure the false alarms again with bench/flags.ts.
 */
export function shareIn(pieces: { text: string }[], stems: Set<string>): number {
  const own = [...stemsOf(pieces)];
  return own.length === 0 ? 1 : own.filter((stem) => stems.has(stem)).length / own.length;
}
