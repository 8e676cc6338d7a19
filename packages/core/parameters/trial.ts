import type { Goal } from '../study/objective';
import type { ParameterValue } from '../study/parameter';

/** One value for each parameter, in the study's order. */
export type Point = ParameterValue[];

/** `blocked`: a check, a limit or a flag bars it. Lists of trials are oldest first, and start with the baseline. */
export type Trial = { values: Point; score: number | null; outcome: 'pending' | 'ok' | 'blocked' | 'crash' };

/** With its candidate's number. */
export type NumberedTrial = Trial & { number: number };

export type Scored = Trial & { score: number };

export function hasFailed({ outcome }: Trial): boolean {
  return outcome === 'blocked' || outcome === 'crash';
}

/** The trials that have a score, best first; of equals, the oldest. */
export function ranked(trials: Trial[], goal: Goal): Scored[] {
  return trials
    .filter((trial): trial is Scored => Number.isFinite(trial.score))
    .sort((a, b) => (goal === 'minimize' ? a.score - b.score : b.score - a.score));
}

/** The indexes of the parameters in which two points differ. */
export function differences(a: Point, b: Point): number[] {
  return a.flatMap((value, index) => (value === b[index] ? [] : [index]));
}
