import { tail } from '#core/format';
import { finiteOnly } from '#core/study/scoring';
import type { ErrandInput, ErrandOutput } from '#core/views/errand';
import type { Tools } from '../tools';
import { openTryout, SHOWN_LOG_LENGTH, TRIED_ITEMS } from './tryout';

/** One run on the baseline; for a dataset evaluator, on a few fit items. */
export async function tryEvaluator(
  tools: Tools,
  { evaluator, ...spec }: ErrandInput<'try'>,
  signal: AbortSignal,
): Promise<ErrandOutput<'try'>> {
  const tryout = await openTryout(tools, { ...spec, evaluators: [evaluator] }, { signal, size: TRIED_ITEMS });
  const setup = await tryout.setUp();
  if (setup?.failure)
    return { metrics: {}, failure: `setup ${setup.failure}`, log: tail(setup.output, SHOWN_LOG_LENGTH) };
  const { metrics, failure, log, items } = await tryout.evaluate(evaluator);
  return {
    metrics: finiteOnly(metrics),
    failure,
    log: tail(log, SHOWN_LOG_LENGTH),
    items: items?.map((outcome, index) => ({
      ...outcome,
      input: tryout.items[index]?.input ?? {},
      expected: tryout.items[index]?.expected,
    })),
  };
}
