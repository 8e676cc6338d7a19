import type { ReactNode } from 'react';
import { figure, some } from '#core/format';
import { scoreName } from '#core/study/objective';
import type { StudySpec } from '#core/study/study';
import type { Rehearsal } from '#core/views/guide';
import { Log } from '../../../../ui/log';
import { Notice } from '../../../../ui/states';

export function Outcome({
  study: { objective, limits = [], dataset },
  rehearsal,
}: {
  study: StudySpec;
  rehearsal: Rehearsal;
}): ReactNode {
  const floors = limits
    .filter(({ min }) => min === 'baseline')
    .map(({ metric }) => ` \`${metric}\` must not fall.`);
  const { score, metrics, failure, log } = rehearsal;
  const printed = Object.entries(metrics).map(([name, value]) => `${name} ${figure(value)}`);
  return (
    <>
      {score === null ? (
        <Notice tone="bad">{`The draft does not work: ${failure}. Change an answer, and draft again.`}</Notice>
      ) : (
        <Notice tone="good">{`The study will ${objective.goal} \`${scoreName(objective)}\`, which is now ${figure(score)}${dataset ? ' on a few items' : ''}.${floors.join('')}`}</Notice>
      )}
      <Log label="Output of the draft" text={log} follow />
      {printed.length > 0 && <p className="wrap-anywhere text-muted">Metrics: {some(printed, 20)}</p>}
    </>
  );
}
