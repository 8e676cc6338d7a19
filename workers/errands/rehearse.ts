import { asText } from '#core/dataset/item';
import { head, tail } from '#core/format';
import { checkName, evaluatorName } from '#core/study/evaluator';
import { type Metrics, requiredMetrics } from '#core/study/objective';
import { finiteOnly, scoreRun } from '#core/study/scoring';
import { isExclusive } from '#core/study/search-config';
import type { StudySpec } from '#core/study/study';
import type { Rehearsal } from '#core/views/guide';
import type { Say } from '#store/errands';
import type { Evaluation } from '../evaluators/types';
import type { Tools } from '../tools';
import { type Conditions, openTryout, SHOWN_LOG_LENGTH, TRIED_ITEMS, type Tryout } from './tryout';

const SHOWN_ITEM_LENGTH = 300;

function failed(failure: string, log: string, metrics: Metrics = {}): Rehearsal {
  return { score: null, metrics, failure, log: tail(log, SHOWN_LOG_LENGTH) };
}

function logOf({ log, items = [] }: Evaluation, tryout: Tryout): string {
  const shown = (value: unknown): string => head(asText(value ?? ''), SHOWN_ITEM_LENGTH);
  const lines = items.map(({ output }, index) => {
    const { input, expected } = tryout.items[index] ?? {};
    return `Input: ${shown(input)}\nExpected: ${shown(expected)}\nOutput: ${shown(output)}\n`;
  });
  return [...lines, log].join('\n');
}

/** A study's setup, checks and evaluators, once, up to the first that fails. */
export async function runOnce(
  tryout: Tryout,
  study: StudySpec,
  conditions: Conditions,
  say?: Say,
): Promise<Rehearsal> {
  if (study.target.setup) await say?.(`Setting up: ${study.target.setup}`);
  const setup = await tryout.setUp();
  if (setup?.failure) return failed(`setup ${setup.failure}`, setup.output);
  for (const check of study.checks ?? []) {
    await say?.(`Checking: ${checkName(check)}`);
    const { failure, log } = await tryout.evaluate({ kind: 'command', ...check }, conditions);
    if (failure) return failed(`the check \`${checkName(check)}\` ${failure}`, log);
  }
  const wanted = requiredMetrics(study.objective, study.limits);
  const outputs: Metrics[] = [];
  let log = '';
  for (const evaluator of study.evaluators) {
    await say?.(`Measuring: ${evaluatorName(evaluator)}`);
    const outcome = await tryout.evaluate(evaluator, { ...conditions, wanted });
    log += logOf(outcome, tryout);
    if (outcome.failure) return failed(`\`${evaluatorName(evaluator)}\` ${outcome.failure}`, log);
    outputs.push(outcome.metrics);
  }
  const scored = scoreRun(study, outputs);
  return 'problem' in scored
    ? failed(scored.problem, log, finiteOnly(Object.assign({}, ...outputs)))
    : { ...scored, failure: null, log: tail(log, SHOWN_LOG_LENGTH) };
}

export async function rehearse(
  tools: Tools,
  study: StudySpec,
  signal: AbortSignal,
  say: Say,
): Promise<Rehearsal> {
  const tryout = await openTryout(tools, study, { signal, size: TRIED_ITEMS, exclusive: isExclusive(study) });
  return runOnce(tryout, study, {}, say);
}
