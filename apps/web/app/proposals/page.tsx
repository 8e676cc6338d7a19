'use client';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { OpenStudy } from '#core/views/proposal';
import { api, read } from '../../ui/api';
import { buttonClass, LinkButton } from '../../ui/button';
import { CARD, Page, Sentence } from '../../ui/page';
import { May } from '../../ui/role';
import { SelectLink, useSelected } from '../../ui/selection';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/table';
import { Proposal } from './proposal';
import { Verdict } from './verdict';

/** A proposer's token hears no events. */
const POLL_MS = 2000;

const COLUMNS: Column<OpenStudy>[] = [
  { header: 'Study', className: 'wrap-anywhere w-full font-medium', cell: ({ name }) => name },
  {
    header: 'Id',
    className: 'text-muted max-sm:hidden',
    cell: ({ id }) => <code className="text-xs">{id}</code>,
  },
  {
    header: 'Briefs',
    className: 'min-w-40',
    cell: ({ id, status, awaited }) => (
      <div className="flex flex-wrap gap-2">
        {awaited.map((candidate) => (
          <SelectLink key={candidate} to={{ study: id, candidate, sent: null }} className={buttonClass()}>
            Propose #{candidate}
          </SelectLink>
        ))}
        {awaited.length === 0 && (
          <span className="text-muted">{status === 'paused' ? 'Paused' : 'Measuring'}</span>
        )}
      </div>
    ),
  },
];

function OpenStudies(): ReactNode {
  const query = useQuery({
    queryKey: ['proposals'],
    queryFn: () => read(api.proposals.$get()),
    refetchInterval: POLL_MS,
  });
  return (
    <div className={CARD}>
      <Loaded query={query}>
        {(rows) =>
          rows.length > 0 ? (
            <Table label="Studies that take proposals" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />
          ) : (
            <Empty title="No study takes proposals">A study whose proposer is external appears here.</Empty>
          )
        }
      </Loaded>
    </div>
  );
}

export default function Proposals(): ReactNode {
  const [id, candidate, sent] = [useSelected('study'), useSelected('candidate'), useSelected('sent')];
  const param = id && /^\w+$/.test(id) && Number(candidate) > 0 ? { id, number: Number(candidate) } : null;
  if (param && !sent) return <Proposal key={`${id} ${candidate}`} param={param} />;
  return (
    <Page
      title="Proposals"
      actions={
        param && (
          <May right="read">
            <LinkButton href={`/studies/${param.id}`}>Back to the study</LinkButton>
          </May>
        )
      }
      about={
        <Sentence>
          Take a brief and hand back a change, here or with `belay next` and `belay submit`.
        </Sentence>
      }
    >
      {param && <Verdict param={param} />}
      <OpenStudies />
    </Page>
  );
}
