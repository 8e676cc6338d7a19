// Goals that a dataset of examples measures.
import { Refusal } from '../../errors';
import { PresetName } from '../../study/preset';
import type { ScorerSpec } from '../../study/scorer';
import type { TaskSpec } from '../../study/task';
import type { Interview } from '../interview';
import { askObjective, type Plan, type Setting } from '../plan';
import { installedAgent, pathsLike } from '../repository';

const PLAIN_SCORERS = ['equals', 'contains', 'number', 'assertions'] as const;

type Scoring = { scorer: ScorerSpec; objective: Plan['objective'] };

function alone(scorer: ScorerSpec): Scoring {
  return { scorer, objective: { metric: scorer.name, goal: 'maximize' } };
}

function weightIn(term: string): [string, number] {
  const [name = '', weight = '1'] = term.split('=');
  if (!Number.isFinite(Number.parseFloat(weight)))
    throw new Refusal(`"${term}" is not a weight. Write it as NAME=0.5.`);
  return [name, Number(weight)];
}

function askScoring(interview: Interview, assumed?: string): Scoring {
  const answer = interview.ask('scorer', assumed, [...PLAIN_SCORERS, 'judge']);
  const name = 'accuracy';
  const kind = PLAIN_SCORERS.find((each) => each === answer);
  if (kind) return alone({ kind, name });
  if (answer === 'judge') {
    const criteria = interview
      .ask('criteria')
      .split('\n')
      .filter((line) => line.trim());
    return alone({ kind: 'judge', name, criteria, model: interview.ask('judge') });
  }
  const printed = answer && interview.ask('weights', undefined, ['score']);
  if (printed === 'score') return alone({ kind: 'command', name, run: answer });
  const weights = Object.fromEntries(printed.match(/\S+/g)?.map(weightIn) ?? []);
  return {
    scorer: { kind: 'command', run: answer, metrics: Object.keys(weights) },
    objective: { weights, goal: 'maximize' },
  };
}

function onDataset(name: string, task: TaskSpec, { scorer, objective }: Scoring): Plan {
  return { dataset: { name }, evaluator: { kind: 'dataset', task, scorers: [scorer] }, objective };
}

export function promptAccuracy({ interview, repository, datasets }: Setting): Plan {
  const prompt = interview.pick(
    'prompt',
    pathsLike(repository, /^(?!\.auto\/).*prompt.*\.(md|txt|json|ya?ml)$/i),
  );
  const dataset = interview.ask('dataset', undefined, datasets);
  const task = { prompt, model: interview.ask('model') };
  return {
    ...onDataset(dataset, task, askScoring(interview, 'equals')),
    edit: [prompt],
    setup: '',
    check: '',
  };
}

export function agentSkill({ interview, repository, datasets }: Setting): Plan {
  const folders = pathsLike(repository, /(^|\/)SKILL\.md$/).map(
    (path) => path.slice(0, -'/SKILL.md'.length) || '.',
  );
  const skill = interview.pick('skill', folders);
  const dataset = interview.ask('dataset', undefined, datasets);
  const agent = interview.ask('agent', installedAgent(repository), PresetName.options);
  const preset = PresetName.safeParse(agent).data;
  const task = preset ? { preset, skill, request: interview.ask('request') } : { run: agent };
  return {
    ...onDataset(dataset, task, askScoring(interview)),
    edit: [`${skill}/SKILL.md`],
    check: '',
  };
}

/** By the project's own evaluation where it has one; else by Belay's, on queries with their right results. */
export function searchQuality({ interview, repository, stack, datasets }: Setting): Plan {
  const script = Object.keys(stack.scripts ?? {}).find((command) => / eval(uate)?$/.test(command));
  const [file] = pathsLike(repository, /^(scripts\/)?eval(uate)?\.py$/);
  const run = interview.ask('run', script ?? (file ? `python3 ${file}` : ''));
  if (run)
    return { evaluator: { kind: 'command', run }, objective: askObjective(interview, 'mrr', 'maximize') };
  const dataset = interview.ask('dataset', undefined, datasets);
  return onDataset(dataset, { run: interview.ask('task') }, alone({ kind: 'rank', name: 'mrr' }));
}
