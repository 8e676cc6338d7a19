import { isTimeMetric } from '../formats/metrics';
import type { SearchConfig } from '../search/types';
import { pipelineOf } from '../tasks/stages';
import { requiredMetrics } from './objective';
import { sandboxesOf } from './sandboxes';
import { stopRules } from './stop';
import type { StudySpec } from './study';

/** Whether a measurement must have its machine to itself. */
export function isExclusive({ evaluators, objective, limits, sandbox = {} }: StudySpec): boolean {
  const timed = requiredMetrics(objective, limits).some(isTimeMetric);
  const usesGpu = [sandbox, ...sandboxesOf(evaluators)].some(({ gpu }) => gpu);
  return usesGpu || evaluators.some((evaluator) => evaluator.exclusive ?? timed);
}

export function searchConfig(spec: StudySpec, dataset?: SearchConfig['dataset']): SearchConfig {
  const hasStages = spec.evaluators.some((each) => each.kind === 'dataset' && 'stages' in each.task);
  return {
    seed: spec.seed ?? 0,
    goal: spec.objective.goal,
    limits: spec.limits ?? [],
    stop: stopRules(spec.stop),
    // Only its user knows how many external agents there are.
    parallel: spec.parallel ?? (spec.proposer.kind === 'external' ? 1 : undefined),
    proposer: {
      repairs: spec.proposer.kind === 'model',
      reworks: spec.proposer.kind === 'model' || spec.proposer.kind === 'command',
      tunes: spec.proposer.kind === 'parameters',
    },
    // That later stages do not regress is a check.
    hasChecks: Boolean(spec.checks?.length) || hasStages,
    vets: true,
    review: spec.review,
    dataset,
    exclusive: isExclusive(spec),
    seedless: spec.evaluators.every(
      (each) => each.kind === 'dataset' && pipelineOf(each).stages.every(({ task }) => 'prompt' in task),
    ),
  };
}
