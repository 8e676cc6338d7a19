import { sumSimple as sum } from 'simple-statistics';
import { zOf } from '../../statistics/estimate';
import { climbCost, room } from '../budget';
import type { Search } from '../state';
import { belief, support } from './belief';
import {
  type Compared,
  effectOf,
  improved,
  mends,
  onValidation,
  type Strata,
  type Stratum,
  unseen,
  worsened,
} from './evidence';
import { flukeRate, shaky, steady } from './flukes';
import { type Entry, recordOf } from './record';
import { oddsWhenScarce, scarce } from './scarce';

/** Validation with fewer failures than this may hold none of the kind that a real fix mends. */
const FEW_FAILURES = 8;

/** The acceptance rule for datasets gives more items to run, a keep, or why not: it fixes too little, or breaks too much. */
export type Gate = Entry[] | 'keep' | 'inert' | 'harmful';

/** The next items of a stratum, those longest unmeasured first. Each batch doubles the sample. */
function next({ run, left }: Stratum, least: number): Entry[] {
  return left.toSorted((a, b) => a.epoch - b.epoch).slice(0, Math.max(least, run.length));
}

/** The next failures to try: those that seldom move by chance tell the most. */
function telling(search: Search, strata: Strata): Entry[] {
  const record = recordOf(search);
  const rate = (entry: Entry): number => flukeRate(record, entry) + (entry.split === 'fit' ? 0.01 : 0);
  const left = strata.failures.left.concat(strata.fitFailures.left);
  return left.sort((a, b) => rate(a) - rate(b)).slice(0, Math.max(5, unseen(strata).length / 4));
}

/** The gains among these items that have been seen fewer than so many times. */
function toRepeat(search: Search, items: Compared[], times: number): Entry[] {
  if (!shaky(search)) return [];
  return items.filter((item) => mends(item) && item.answer.runs < times).map(({ entry }) => entry);
}

/**
 * A sequential test of whether it is a real fix. It asks for more on a large budget, where a good idea that is
 * turned down can be proposed again, and settles for less once a small dataset has nothing more to tell.
 */
function generalises(search: Search, strata: Strata): Entry[] | boolean {
  const { climbUnits } = search.state.costs;
  const spent = Math.log2(1 + climbUnits / 500);
  const budget = Math.log2(1 + Math.min(room(search) + 1.5 * climbUnits, 8000) / 500);
  const [shown, others] = [strata.shown.run, unseen(strata)];
  // A proposer that was shown nothing had nothing to aim at.
  const blind = shown.length === 0 ? 2 : 0;
  const odds = belief(search, strata) - blind;
  if (others.length > 0 && support(search, strata) < -1.15 + 0.1 * spent) return false;
  if (odds >= 1.05 * budget) return true;
  const enough = 0.55 + 1.1 * Math.max(0, Math.log2(others.length / 8));
  const close = odds < enough && odds > enough - 3;
  const more = [
    toRepeat(search, others, 2),
    telling(search, strata),
    close && others.length < 2 * FEW_FAILURES ? toRepeat(search, others.concat(shown), 4) : [],
  ];
  return more.find((entries) => entries.length > 0) ?? odds >= enough;
}

/** Validation must show a gain on some item, unless it has too few failures for that, and no loss on the whole. */
function validated(strata: Strata): Gate {
  const { shown, fitFailures, failures, passes } = strata;
  if (improved(failures.run) === 0) {
    if (failures.left.length > 0) return next(failures, 4);
    if (failures.run.length >= FEW_FAILURES || improved(shown.run.concat(fitFailures.run)) === 0)
      return 'inert';
  }
  // The smaller the gain, the more passes it takes to notice an equal loss.
  const fixed = (improved(failures.run) * (failures.run.length + failures.left.length)) / failures.run.length;
  const effect = effectOf(strata);
  if (!effect) return next(passes, Math.min(14, Math.max(9, passes.left.length / (fixed || 0))));
  if (effect.mean >= 0) return 'keep';
  const more = zOf(effect) < -1.3 ? [] : [...next(passes, 8), ...next(failures, 4)];
  return more.length > 0 ? more : 'harmful';
}

/** On so few items one chance failure would sink a real fix, so a loss counts only if it comes in three runs running. */
function validatedOnFew(search: Search, strata: Strata): Gate {
  const ruling = validated(strata);
  if (ruling !== 'harmful') return ruling;
  const run = onValidation(strata);
  const lost = run.filter(({ gain, answer }) => gain < 0 && !answer.flaky);
  const unsure = shaky(search) ? lost.filter(({ answer }) => answer.runs < 3) : [];
  if (unsure.length > 0) return unsure.map(({ entry }) => entry);
  const gains = [...run.filter(mends), ...lost].map(({ gain }) => gain);
  return sum(gains) >= 0 ? 'keep' : 'harmful';
}

/** Runs every failure, and asks for better odds on a larger budget and early in it, as a real fix has time to come again. */
function whenScarce(search: Search, strata: Strata): Gate {
  const left = strata.failures.left.concat(strata.fitFailures.left);
  if (left.length > 0) return left;
  const budget = Math.log2(1 + (room(search) + climbCost(search)) / 300);
  const enough = Math.min(1.35, 0.8 * budget - 1.15) + 0.35 * Math.log2(1 + room(search) / 600);
  const lead = oddsWhenScarce(search, strata) - enough;
  const again = lead > -2 ? toRepeat(search, unseen(strata).concat(strata.shown.run), 2) : [];
  if (again.length > 0) return again;
  return lead >= 0 ? validatedOnFew(search, strata) : 'inert';
}

/** On a budget, three small gates: the failures that it was shown, failures that it was not, and validation. */
export function thriftily(search: Search, strata: Strata): Gate {
  const { shown } = strata;
  if (shown.left.length > 0) return shown.left;
  if (shown.run.length > 0 && improved(shown.run) === 0) return 'inert';
  if (scarce(search)) return whenScarce(search, strata);
  const real = generalises(search, strata);
  if (Array.isArray(real)) return real;
  return real ? validated(strata) : 'inert';
}

/** With no budget at stake: validation's failures and a few passes first, and the rest only for what improves one. */
export function thoroughly(search: Search, strata: Strata, simplifies: boolean): Gate {
  const { failures, passes, fitFailures } = strata;
  const run = onValidation(strata);
  const effect = effectOf(strata);
  if (!effect) return [...failures.left.slice(0, 100), ...passes.left.slice(0, 20)];
  if (improved(run) === 0 && (!simplifies || worsened(run) > 0)) return 'inert';
  const z = zOf(effect);
  if (z < -2) return 'harmful';
  const more = [...next(failures, 100), ...next(passes, 200)];
  if (more.length > 0 && (run.length < 300 || z < 3)) return more;
  if (z < 0 || (z === 0 && !simplifies)) return 'harmful';
  if (simplifies || z >= 2 || (worsened(run) === 0 && steady(search))) return 'keep';
  // A narrow win on validation must be borne out by fit failures that it was not shown.
  if (fitFailures.left.length > 0) return fitFailures.left;
  return support(search, strata) >= 1 ? 'keep' : 'inert';
}
