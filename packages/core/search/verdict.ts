// The end of a candidate's path: its verdict, and what that does to the line.
import { type Decision, gaugeOf } from './gauge';
import { extendLine } from './line';
import { withhold } from './people/flagged';
import { askAboutKeep } from './people/waiting';
import { type Cause, type Kept, type Search, sameTree, type Trial } from './state';
import type { Verdict } from './types';
import { sentence } from './words';

const OPENING: Record<Verdict, string> = { keep: 'Kept', discard: 'Discarded', crash: 'Crashed' };

function judge(search: Search, trial: Trial, verdict: Verdict, why: string, blocked = false): void {
  const { state, out } = search;
  const scored =
    verdict === 'crash' ? { score: null, provisional: false } : gaugeOf(search).scoreOf(search, trial);
  const reason = sentence(`${OPENING[verdict]}: ${why}`);
  out.judgements.push({
    candidate: trial.candidate,
    verdict,
    reason,
    parent: trial.on,
    ...scored,
    ...(blocked && { blocked }),
  });
  const withheld = verdict === 'keep' && trial.flagged;
  if (!withheld) gaugeOf(search).settle(search, trial, verdict === 'keep');
  state.trials = state.trials.filter((other) => other !== trial);
  state.sinceKeep = verdict === 'keep' && !withheld ? 0 : state.sinceKeep + 1;
}

export function drop(
  search: Search,
  trial: Trial,
  cause: Cause,
  why: string,
  verdict: Verdict = 'discard',
): void {
  const { dropped } = search.state;
  dropped[cause] = (dropped[cause] ?? 0) + 1;
  judge(search, trial, verdict, why, cause === 'check' || cause === 'limit');
}

export function keep(search: Search, trial: Trial, decision: Extract<Decision, { kind: 'keep' }>): void {
  judge(search, trial, 'keep', decision.why);
  const { candidate, growth, on } = trial;
  const change: Kept = {
    candidate,
    simplifies: growth < 0,
    effect: decision.effect,
    // Dropping a change that replaced others would not bring those back.
    doubt: sameTree(on, search.state.line) ? decision.doubt : 0,
    ...(decision.witnesses && { witnesses: decision.witnesses }),
    needs: null,
    finding: null,
    out: null,
  };
  if (trial.flagged) withhold(search, change);
  else extendLine(search, on, change);
  askAboutKeep(search, candidate);
}
