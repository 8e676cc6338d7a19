import type { ReactNode } from 'react';
import { count } from '#core/format';
import type { StudyListing } from '#core/views/study';
import { Badge } from '../../ui/badge';
import { Ago, dollars, duration, signed } from '../../ui/figures';
import { Filters } from '../../ui/filters';
import { Link } from '../../ui/link';
import { useSelected } from '../../ui/selection';
import { Empty } from '../../ui/states';
import { type Column, ROW_LINK, Table } from '../../ui/table';
import { useUnfolding } from '../../ui/unfolding';
import { relativeGain, StatusBadge } from './status';

const STUDIES_AT_ONCE = 50;
/** A shorter list needs no filter. */
const FEWEST_TO_FILTER = 6;

const FILTERS = [
  { value: 'all', label: 'All', passes: () => true },
  { value: 'active', label: 'Active', passes: ({ status }) => status === 'running' || status === 'paused' },
  { value: 'review', label: 'To review', passes: ({ toReview }) => toReview > 0 },
] satisfies { value: string; label: string; passes(study: StudyListing): boolean }[];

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
        <Link href={`/studies/${study.id}`} className={`font-medium ${ROW_LINK}`}>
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
  const [shown, words] = [useSelected('show') ?? 'all', useSelected('find') ?? ''];
  const filter = FILTERS.find(({ value }) => value === shown);
  const found = studies.filter(
    (study) =>
      filter?.passes(study) && `${study.name} ${study.metric}`.toLowerCase().includes(words.toLowerCase()),
  );
  const [rows, more] = useUnfolding(found, STUDIES_AT_ONCE, 'study', 'studies');
  return (
    <>
      {(studies.length >= FEWEST_TO_FILTER || found.length < studies.length) && (
        <Filters name="show" label="Studies to show" options={FILTERS} find="Find a study" />
      )}
      <Table label="Studies" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />
      {found.length === 0 && <Empty title="No studies here">Clear the filter to see them all.</Empty>}
      {more}
    </>
  );
}
