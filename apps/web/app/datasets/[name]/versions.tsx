import type { ReactNode } from 'react';
import type { VersionListing } from '#core/views/dataset';
import { Ago } from '../../../ui/figures';
import { Link } from '../../../ui/link';
import { CARD } from '../../../ui/page';
import { SelectLink } from '../../../ui/selection';
import { type Column, ROW_LINK, Table } from '../../../ui/table';

const COLUMNS: Column<VersionListing>[] = [
  {
    header: 'Version',
    className: 'whitespace-nowrap',
    cell: ({ version }) => (
      <SelectLink to={{ version, tab: null, page: null }} className={`font-medium ${ROW_LINK}`}>
        Version {version}
      </SelectLink>
    ),
  },
  { header: 'Change', className: 'wrap-anywhere w-1/2', cell: ({ note }) => note },
  {
    header: 'Studies',
    className: 'w-1/3 max-sm:hidden',
    cell: ({ studies }) =>
      studies.map(({ id, name }) => (
        <Link key={id} href={`/studies/${id}`} className="relative mr-3 text-accent hover:underline">
          {name}
        </Link>
      )),
  },
  { header: 'Items', className: 'text-right', cell: ({ count }) => count.toLocaleString('en-US') },
  {
    header: 'Made',
    className: 'min-w-32 text-right text-muted max-sm:hidden',
    cell: ({ createdAt }) => <Ago time={createdAt} />,
  },
];

export function Versions({ versions }: { versions: VersionListing[] }): ReactNode {
  return (
    <div className={CARD}>
      <Table label="Versions" columns={COLUMNS} rows={versions} keyOf={({ version }) => version} />
    </div>
  );
}
