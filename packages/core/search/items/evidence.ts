import { sumSimple as sum } from 'simple-statistics';
import { type Estimate, same } from '../../statistics/estimate';
import type { Search, Trial } from '../state';
import { ceiling, type Entry, type Item, keyOf, recordOf, type Scored, unsplit } from './record';

/** A candidate's mean score on one item. It is `flaky` once a gain or a loss there has failed to repeat. */
export type Answer = Item & Scored & { flaky?: true };

/** An item of the record beside a candidate's answer to it. */
export type Compared = { entry: Entry; answer: Answer; gain: number };

/** The items of one kind: those that the candidate has run, and those that it has not. */
export type Stratum = { run: Compared[]; left: Entry[] };

/** The record's items by what they can tell of a candidate. The last two make up the deciding split. */
export type Strata = Record<'shown' | 'fitFailures' | 'failures' | 'passes', Stratum>;

export function stratify(search: Search, trial: Trial): Strata {
  const empty = (): Stratum => ({ run: [], left: [] });
  const strata = { shown: empty(), fitFailures: empty(), failures: empty(), passes: empty() };
  const answers = new Map(trial.items?.map((answer) => [keyOf(answer), answer]));
  const file = (entry: Entry, { run, left }: Stratum): void => {
    const answer = answers.get(keyOf(entry));
    if (!answer) left.push(entry);
    else run.push({ entry, answer, gain: same(answer.score, entry.score) ? 0 : answer.score - entry.score });
  };
  const top = ceiling(search);
  const record = recordOf(search);
  const [fit, validation] = unsplit(search) ? [[], record.fit] : [record.fit, record.validation];
  for (const entry of validation) file(entry, entry.score < top ? strata.failures : strata.passes);
  for (const entry of fit) {
    if (entry.score < top)
      file(entry, trial.shown.includes(entry.position) ? strata.shown : strata.fitFailures);
  }
  return strata;
}

export function mends({ gain, answer }: Compared): boolean {
  return gain > 0 && !answer.flaky;
}

export function improved(items: Compared[]): number {
  return items.filter((item) => item.gain > 0).length;
}

export function worsened(items: Compared[]): number {
  return items.filter((item) => item.gain < 0).length;
}

export function onValidation({ failures, passes }: Strata): Compared[] {
  return failures.run.concat(passes.run);
}

export function compared(strata: Strata): Compared[] {
  return strata.shown.run.concat(strata.fitFailures.run, onValidation(strata));
}

/** The failures that it has run and was not shown: fixing these cannot be memorising. */
export function unseen({ failures, fitFailures }: Strata): Compared[] {
  return failures.run.concat(fitFailures.run);
}

/**
 * The change in the validation mean, from a sample of its failures and one of its passes; null if one is missing.
 * `variance` has the item as the unit, and so speaks of items like these, not of these alone.
 */
export function effectOf({ failures, passes }: Strata): Estimate | null {
  const total = sum([failures, passes].map(({ run, left }) => run.length + left.length));
  const effect = { mean: 0, variance: 0 };
  for (const { run, left } of [failures, passes]) {
    if (run.length === 0 && left.length > 0) return null;
    const weight = (run.length + left.length) / total / (run.length || 1);
    effect.mean += weight * sum(run.map(({ gain }) => gain));
    effect.variance += weight ** 2 * sum(run.map(({ gain }) => gain ** 2));
  }
  return Math.abs(effect.mean) < 1e-9 * Math.sqrt(effect.variance) ? { ...effect, mean: 0 } : effect;
}
