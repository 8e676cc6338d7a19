import { ArrowLeft, ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { CandidateRow } from '#core/views/candidate';
import type { StudyUpdate } from '#core/views/study';
import { Badge } from '../../../../ui/badge';
import { Button, LinkButton } from '../../../../ui/button';
import { LineCounts } from '../../../../ui/figures';
import { Page, Sentence } from '../../../../ui/page';
import { SelectLink, select, useKeys } from '../../../../ui/selection';
import { Empty, Loaded, Notice } from '../../../../ui/states';
import { VerdictBadge } from '../../status';
import { useCandidate } from '../../use-study';
import { useFiltered } from '../candidate-table';
import { ReviewButtons } from '../review-buttons';
import { ForkButton } from '../steering/fork';
import { Detail } from './detail';
import { Rail } from './rail';

const BACK = { candidate: null, against: null, view: null };

function Candidate({ study, row }: { study: StudyUpdate; row: CandidateRow }): ReactNode {
  const { id } = study;
  const { number, reason, pricing, flags } = row;
  const detail = useCandidate(id, number);
  return (
    <Page
      title={row.hypothesis || 'No hypothesis given'}
      about={
        <div className="mt-1 flex flex-wrap items-center gap-2">
          #{number} <VerdictBadge row={row} />
          {study.patch.includes(number) && <Badge tone="accent">In the patch</Badge>}
          {row.added + row.removed > 0 && <LineCounts {...row} />}
          {row.programVersion && <span className="text-xs">Program version {row.programVersion}</span>}
          {!study.imported && <ForkButton id={id} candidate={number} />}
        </div>
      }
      actions={
        number > 0 &&
        !study.imported && (
          <>
            {row.verdict === 'keep' && <ReviewButtons id={id} row={row} />}
            <LinkButton href={`/studies/${id}/review?change=${number}`}>Open in Review</LinkButton>
          </>
        )
      }
    >
      {reason && (
        <p className="wrap-anywhere">
          <Sentence>{`${reason} ${pricing?.reason ?? ''}`}</Sentence>
        </p>
      )}
      {flags.map(({ kind, message }) => (
        <Notice key={kind + message} tone="warn">
          {message}
        </Notice>
      ))}
      <Loaded query={detail}>{(candidate) => <Detail study={study} candidate={candidate} />}</Loaded>
    </Page>
  );
}

export function CandidateScreen({ study, number }: { study: StudyUpdate; number: number }): ReactNode {
  const rows = useFiltered(study.candidates);
  const row = study.candidates.find((each) => each.number === number);
  const older = rows.find((each) => each.number < number);
  const newer = rows.findLast((each) => each.number > number);
  const open = (next?: CandidateRow): void => next && select({ candidate: next.number }, 'replaceState');
  useKeys({ j: () => open(older), k: () => open(newer), Escape: () => select(BACK) });
  useEffect(() => {
    scrollTo(0, 0);
  }, []);
  return (
    <div className="grid grid-cols-1 items-start gap-x-6 gap-y-3 lg:grid-cols-[17rem_minmax(0,1fr)]">
      <nav aria-label="Candidates" className="top-16 grid grid-cols-1 gap-2 lg:sticky">
        <div className="flex items-center">
          <SelectLink
            to={BACK}
            className="flex min-w-0 flex-1 items-center gap-1.5 font-medium text-muted hover:text-ink"
          >
            <ArrowLeft aria-hidden className="size-3.5 shrink-0" />
            <span className="truncate">{study.name}</span>
          </SelectLink>
          <Button
            tone="quiet"
            icon={ChevronUp}
            aria-label="Newer (k)"
            disabled={!newer}
            onClick={() => open(newer)}
          />
          <Button
            tone="quiet"
            icon={ChevronDown}
            aria-label="Older (j)"
            disabled={!older}
            onClick={() => open(older)}
          />
        </div>
        <Rail rows={rows} number={number} />
      </nav>
      {row ? (
        <Candidate key={number} study={study} row={row} />
      ) : (
        <Empty title="There is no such candidate">Pick one from the study.</Empty>
      )}
    </div>
  );
}
