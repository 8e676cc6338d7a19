import { mean } from 'simple-statistics';
import type { FailureAnalysis, FailureGroup, Grade } from '../views/items';
import { stageScore } from './grades';

export type Graded = { position: number; grades: Grade[] };

/** Fewer failures than this show no pattern. */
const PATTERN = 3;

function titlesOf(
  { metric, labels, faults = [] }: Grade,
  sinks: Set<string>,
): [FailureGroup['kind'], string][] {
  const titles: [FailureGroup['kind'], string][] = faults.map((fault) => ['fault', `${metric}: ${fault}`]);
  if (labels) {
    titles.push([
      'confusion',
      `Confused: ${labels
        .toSorted()
        .map((label) => `"${label}"`)
        .join(' and ')}`,
    ]);
    if (sinks.has(labels[1])) titles.push(['sink', `"${labels[1]}" is given for several other labels`]);
  }
  return [...titles, ['scorer', `${metric} falls short`]];
}

/** Answers that are wrongly given for at least two expected labels. */
function sinksIn(failed: Grade[]): Set<string> {
  const expectedFor = new Map<string, Set<string>>();
  for (const [expected, given] of failed.flatMap(({ labels }) => (labels ? [labels] : [])))
    expectedFor.set(given, (expectedFor.get(given) ?? new Set<string>()).add(expected));
  return new Set([...expectedFor].filter(([, labels]) => labels.size > 1).map(([given]) => given));
}

/** The largest first. An item may be in several, and each failure is in its scorer's group. */
export function groupFailures(results: Graded[]): FailureGroup[] {
  const failed = results.flatMap(({ position, grades }) =>
    grades.filter(({ passed }) => passed === false).map((grade) => ({ position, grade })),
  );
  const sinks = sinksIn(failed.map(({ grade }) => grade));
  const groups = new Map<string, FailureGroup>();
  for (const { position, grade } of failed) {
    for (const [kind, title] of titlesOf(grade, sinks)) {
      const group = groups.get(title) ?? { kind, title, stage: grade.stage, positions: [] };
      if (group.positions.at(-1) !== position) group.positions.push(position);
      groups.set(title, group);
    }
  }
  return [...groups.values()].sort((a, b) => b.positions.length - a.positions.length);
}

/** The group to show a proposer: of those with a pattern, the one that holds most of the failures that are `due`. */
export function chooseGroup(groups: FailureGroup[], due: number[], stage?: string): FailureGroup | undefined {
  const isDue = new Set(due);
  const relevant = groups
    .map((group) => ({ group, overlap: group.positions.filter((at) => isDue.has(at)).length }))
    .filter(({ overlap }) => overlap > 0)
    .sort((a, b) => b.overlap - a.overlap)
    .map(({ group }) => group);
  const ofStage = relevant.filter((group) => group.stage === stage);
  const pool = ofStage.length > 0 ? ofStage : relevant;
  return pool.find(({ kind, positions }) => kind !== 'scorer' && positions.length >= PATTERN) ?? pool[0];
}

/** The cells that are not empty, by the first scorer that compares labels. */
export function confusionOf(results: Graded[]): FailureAnalysis['confusion'] {
  const labelled = results.flatMap(({ grades }) => grades.filter(({ labels }) => labels));
  const cells = new Map<string, FailureAnalysis['confusion'][number]>();
  for (const { metric, labels: [expected, given] = ['', ''] } of labelled) {
    if (metric !== labelled[0]?.metric) continue;
    const key = JSON.stringify([expected, given]);
    cells.set(key, { expected, given, count: (cells.get(key)?.count ?? 0) + 1 });
  }
  return [...cells.values()].sort((a, b) => b.count - a.count);
}

/** The scored stages, the weakest first. */
export function rankStages(results: Graded[]): FailureAnalysis['stages'] {
  const names = new Set(results.flatMap(({ grades }) => grades.flatMap(({ stage }) => stage ?? [])));
  return [...names]
    .flatMap((name) => {
      const scores = results.flatMap(({ grades }) => stageScore(grades, name) ?? []);
      return scores.length === 0 ? [] : { name, score: mean(scores) };
    })
    .sort((a, b) => a.score - b.score);
}
