// On a budget with few failures, a real fix often mends only one that it was shown, just as a copy of that one does.
// What tells them apart is that a real fix comes again: later proposals mend exactly the same items.
import { mean, sumSimple as sum } from 'simple-statistics';
import type { Search } from '../state';
import { AIMED, COPIED, lift, REACH } from './belief';
import { type Compared, mends, type Strata, unseen } from './evidence';
import { failing, keyOf, poolSize, recordOf, unsplit } from './record';
import { thrifty } from './survey';

/** Up to so many failures in all, each candidate that mends one is run on all. */
const SCARCE = 16;
/** The shares of proposals that are taken to be of each kind. */
const [INERT, COPY, REAL] = [0.45, 0.22, 0.33];
/** Proposals aimed at an item after which a fix of a kind not yet seen is half as likely. */
const PATIENCE = 4;
/** The weight of a fix that mends all that it was shown, and the chance that one which comes again mends each of its items. */
const ALIKE = 0.15;
const AGAIN = 0.9;
const MOST_ECHOES = 16;

export function scarce(search: Search): boolean {
  return (
    !unsplit(search) &&
    recordOf(search).fit.length === poolSize(search, 'fit') &&
    failing(search, 'fit').length + failing(search, 'validation').length <= SCARCE &&
    thrifty(search)
  );
}

/** How well each account explains the answers: no fix, a fix not seen before, or one of the record's echoes. */
function weigh(search: Search, strata: Strata): { junk: number; fresh: number; echoes: number[] } {
  const record = recordOf(search);
  const [shown, others] = [strata.shown.run, unseen(strata)];
  const all = (items: Compared[], share: number): number =>
    Math.exp(sum(items.map((item) => lift(record, item, share))));
  const fade = ({ entry }: Compared): number => PATIENCE / (PATIENCE + (entry.aimed ?? 0));
  const atOne = (item: Compared, share: number): number =>
    (all(shown, share) * all([item], AIMED)) / all([item], share);
  // A proposer that was shown nothing had nothing to aim at.
  const aimed = (share: number): number =>
    shown.length === 0
      ? 0.3
      : mean(shown.map((item) => fade(item) * (atOne(item, share) + ALIKE * all(shown, AIMED))));
  return {
    junk: INERT + COPY * mean(COPIED.map((share) => all(shown, share))),
    fresh: REAL * mean(REACH.map((share) => aimed(share) * all(others, share))),
    echoes: (record.echoes ?? []).map(({ keys, times }) => {
      const isOwn = ({ entry }: Compared): boolean => keys.includes(keyOf(entry));
      const aims = shown.filter(isOwn);
      if (aims.length === 0) return 0;
      const rate = (times * mean(aims.map(fade))) / PATIENCE / shown.length;
      return rate * all(shown.concat(others).filter(isOwn), AGAIN);
    }),
  };
}

/** The log-odds that a change is a real fix. */
export function oddsWhenScarce(search: Search, strata: Strata): number {
  const { junk, fresh, echoes } = weigh(search, strata);
  return Math.log((fresh + sum(echoes)) / junk);
}

/** Notes which items a candidate mended, as far as it seems to have been a real fix. A keep settles those items. */
export function recordEcho(search: Search, strata: Strata, kept: boolean): void {
  const record = recordOf(search);
  const shown = strata.shown.run;
  const { junk, fresh, echoes: weights } = weigh(search, strata);
  const total = junk + fresh + sum(weights);
  const mended = shown.concat(unseen(strata)).filter(mends);
  const keys = mended.map(({ entry }) => keyOf(entry)).sort();
  const echoes = record.echoes ?? [];
  for (const [at, echo] of echoes.entries()) echo.times += (weights[at] ?? 0) / total;
  const same = echoes.find((echo) => String(echo.keys) === String(keys));
  if (same) same.times += fresh / total;
  else if (keys.length > 0) echoes.push({ keys, times: fresh / total });
  record.echoes = echoes
    .filter((echo) => !kept || !echo.keys.some((key) => keys.includes(key)))
    .sort((a, b) => b.times - a.times)
    .slice(0, MOST_ECHOES);
  for (const { entry } of shown) entry.aimed = (entry.aimed ?? 0) + 1 / shown.length;
}
