import { GitPullRequest } from 'lucide-react';
import type { ReactNode } from 'react';
import { isWithheld } from '#core/views/review';
import type { StudyUpdate } from '#core/views/study';
import { LinkButton } from '../../../ui/button';
import { Ago } from '../../../ui/figures';
import { CARD, Page } from '../../../ui/page';
import { useMay } from '../../../ui/role';
import { Tabs } from '../../../ui/tabs';
import { Obstacles } from '../activity';
import { StatusBadge } from '../status';
import { useSpec } from '../use-study';
import { Awaited } from './awaited';
import { CandidateTable } from './candidate-table';
import { Changes } from './changes';
import { Controls } from './controls';
import { Curve } from './curve/curve';
import { JoinedCurve } from './curve/joined';
import { CarriedNotice, DriftNotice } from './delivery';
import { SplitScores } from './items/splits';
import { datasetTabs } from './items/tabs';
import { Parameters } from './parameters';
import { Progress } from './progress';
import { Result } from './result';
import { TargetNotes } from './steering/notes';
import { Steering } from './steering/steering';

export function Overview({ study }: { study: StudyUpdate }): ReactNode {
  const { id, goal, metric, commit, candidates } = study;
  const spec = useSpec(id).data;
  const kept = candidates.filter(({ verdict }) => verdict === 'keep');
  const manages = useMay('manage');
  const asked = candidates.filter((row) => isWithheld(row) || study.waiting.includes(row.number)).length;
  const refused = study.status === 'failed';
  return (
    <Page
      title={study.name}
      badge={<StatusBadge study={study} />}
      about={
        <>
          {goal === 'maximize' ? 'Maximize' : 'Minimize'} <span className="text-ink">{metric}</span>
          {spec && ` · ${spec.proposer.kind} proposer`}
          {commit && ` · at ${commit.slice(0, 7)}`} · started <Ago time={study.createdAt} />
        </>
      }
      actions={
        <>
          {!refused && (
            <LinkButton
              href={`/studies/${id}/review`}
              icon={GitPullRequest}
              tone={asked > 0 ? 'primary' : 'plain'}
            >
              Review{asked > 0 && ` (${asked})`}
            </LinkButton>
          )}
          <Controls study={study} />
        </>
      }
    >
      <Obstacles
        study={study}
        action={
          manages && (
            <div className="flex gap-2">
              {!refused && spec?.proposer.kind === 'model' && (
                <LinkButton href="?tab=steering#tabs">Change the proposer</LinkButton>
              )}
              <LinkButton href={`/studies/new?from=${id}`}>Edit a copy</LinkButton>
            </div>
          )
        }
      />
      <Awaited study={study} />
      <CarriedNotice study={study} />
      <DriftNotice study={study} />
      {!refused && (
        <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_19rem]">
          <div className={CARD}>
            <Result study={study} />
            <Curve study={study} />
            <SplitScores study={study} />
          </div>
          <Progress study={study} />
          <JoinedCurve study={study} />
          <div id="tabs" className="col-span-full scroll-mt-14">
            <Tabs
              name="tab"
              tabs={[
                {
                  id: 'candidates',
                  label: 'Candidates',
                  count: study.spent.proposals,
                  content: <CandidateTable study={study} />,
                },
                {
                  id: 'changes',
                  label: 'Kept changes',
                  count: kept.length,
                  content: <Changes study={study} kept={kept} />,
                },
                ...datasetTabs(study, spec),
                spec?.proposer.kind === 'parameters' && {
                  id: 'parameters',
                  label: 'Parameters',
                  content: <Parameters study={study} />,
                },
                spec !== undefined && {
                  id: 'steering',
                  label: 'Program and budget',
                  content: <Steering study={study} spec={spec} />,
                },
                { id: 'notes', label: 'Target notes', content: <TargetNotes id={id} /> },
              ]}
            />
          </div>
        </div>
      )}
    </Page>
  );
}
