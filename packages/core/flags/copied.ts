import { count, head } from '../format';
import { splitLines, type TextChange } from '../tree/texts';
import { type Flag, flagOf } from './flag';
import { wordsOf } from './words';

/** Of a long item, this many words in a row are a copy; a shorter item must be there whole. */
const LONGEST_RUN = 10;
/** One item of fewer words can turn up by chance, so those count only when several come together. */
const TELLING_RUN = 6;
const LEAST_SHORT_ITEMS = 3;
/** Words that more items share are their template. */
const MOST_SHARERS = 3;

/** Gives, for a length, every run of so many words in the texts, with the `path:line` where it first starts. */
function runsIn(sides: { path: string; text: string | null }[]): (length: number) => Map<string, string> {
  const words = sides.flatMap(({ path, text }) =>
    splitLines(text).flatMap((line, index) =>
      wordsOf(line.replace(/\\[nt]/g, ' ')).map((word) => ({ word, where: `${path}:${index + 1}` })),
    ),
  );
  const plain = words.map(({ word }) => word);
  const known = new Map<number, Map<string, string>>();
  return (length) => {
    const cached = known.get(length);
    if (cached) return cached;
    const runs = new Map<string, string>();
    for (let at = words.length - length; at >= 0; at--)
      runs.set(plain.slice(at, at + length).join(' '), words[at]?.where ?? '');
    known.set(length, runs);
    return runs;
  };
}

/** Fit items whose words the change brings in, whatever their case, quoting or wrapping. */
export function copiedItems(files: TextChange[], fitTexts: string[]): Flag | null {
  if (fitTexts.length === 0) return null;
  const old = runsIn(files.map(({ path, before }) => ({ path, text: before })));
  const now = runsIn(files.map(({ path, after }) => ({ path, text: after })));
  // By each run of words that the change brings in, the items that hold it.
  const holders = new Map<string, { where: string; length: number; texts: Set<string> }>();
  for (const text of new Set(fitTexts)) {
    const words = wordsOf(text);
    const length = Math.min(words.length, LONGEST_RUN);
    if (length < 3) continue;
    const [runs, vocabulary] = [now(length), now(1)];
    // How many words in a row the new text has at all: only then is a run worth looking up.
    let streak = 0;
    for (const [at, word] of words.entries()) {
      streak = vocabulary.has(word) ? streak + 1 : 0;
      const run = streak >= length ? words.slice(at + 1 - length, at + 1).join(' ') : '';
      const where = runs.get(run);
      if (!where || old(length).has(run)) continue;
      const holder = holders.get(run) ?? { where, length, texts: new Set() };
      if (holder.texts.size <= MOST_SHARERS) holder.texts.add(text);
      holders.set(run, holder);
    }
  }
  const copies = [...holders.values()].filter(({ texts }) => texts.size <= MOST_SHARERS);
  const items = new Set(copies.flatMap(({ texts }) => [...texts]));
  const first = copies.find(({ length }) => length >= TELLING_RUN || items.size >= LEAST_SHORT_ITEMS);
  if (!first) return null;
  const [text = ''] = first.texts;
  return flagOf('copied-items', [
    `Copies ${count(items.size, 'fit item')}, as at ${first.where} ("${head(text, 100)}").`,
  ]);
}
