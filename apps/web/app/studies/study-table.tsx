import Link from 'next/link';
import type { ReactNode } from 'react';
import { count } from '#core/format';
import type { StudyListing } from '#core/views/study';
import { Badge } from '../../ui/badge';
import { Ago, dollars, duration, signed } from '../../ui/figures';
import { type Column, ROW_LINK, Table } from '../../ui/table';
import { relativeGain, StatusBadge } from './status';

function Sparkline({ scores }: { scores: number[] }): ReactNode {
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const heights = scores.map((score) => (high > low ? 22 - (20 * (score - low)) / (high - low) : 12));
  const path = heights.map((y, at) => `${at ? 'V' : 'M1 '}${y}h${102 / scores.length}`).join('');
  return (
    <svg aria-hidden="true" width={104} height={24} className={high > low ? 'stroke-good' : 'stroke-faint'}>
      <path d={path} fill="none" strokeWidth={1.5} strokeLinejoin="round" strokeLinecap="round" />
    </svg>
  );
}

function Two({ children, below }: { children: ReactNode; below: ReactNode }): ReactNode {
  return (
    <>
      <div className="truncate">{children}</div>
      <div className="truncate text-muted text-xs">{below}</div>
    </>
  );
}

function Gain({ study }: { study: StudyListing }): ReactNode {
  if (!study.final?.confirmed) return <span className="text-muted">{study.final ? 'None' : '–'}</span>;
  return (
    <Two below={relativeGain(study)}>
      <span className="font-medium text-good">{signed(study.final.gain)}</span>
    </Two>
  );
}

const COLUMNS: Column<StudyListing>[] = [
  {
    header: 'Study',
    className: 'w-full max-w-0',
    cell: (study) => (
      <Two
        below={
          <>
            <span className="mr-2 sm:hidden">
              <StatusBadge study={study} />
            </span>
            {study.goal} {study.metric} · {count(study.spent.proposals, 'candidate')}
          </>
        }
      >
        <Link href={`/studies/${study.id}`} prefetch={false} className={`font-medium ${ROW_LINK}`}>
          {study.name}
        </Link>
      </Two>
    ),
  },
  {
    header: 'Status',
    className: 'max-sm:hidden md:min-w-32',
    cell: (study) => <StatusBadge study={study} />,
  },
  { header: 'Climb', className: 'min-w-32 max-md:hidden', cell: ({ curve }) => <Sparkline scores={curve} /> },
  {
    header: 'Confirmed gain',
    className: 'text-right max-sm:pr-4 md:min-w-32',
    cell: (study) => <Gain study={study} />,
  },
  {
    header: 'Spent',
    className: 'min-w-36 text-right max-lg:hidden',
    cell: ({ spent }) => (
      <Two below={count(spent.evaluations, 'evaluation')}>
        {duration(spent.seconds)}
        {spent.usd > 0 && ` · ${dollars(spent.usd)}`}
      </Two>
    ),
  },
  {
    header: 'Review',
    className: 'min-w-32 text-right max-sm:hidden',
    cell: ({ toReview }) => toReview > 0 && <Badge tone="accent">{toReview} to review</Badge>,
  },
  {
    header: 'Started',
    className: 'min-w-32 text-right text-muted max-lg:hidden',
    cell: ({ createdAt }) => <Ago time={createdAt} />,
  },
];

export function StudyTable({ studies }: { studies: StudyListing[] }): ReactNode {
  return <Table label="Studies" columns={COLUMNS} rows={studies} keyOf={({ id }) => id} />;
}
