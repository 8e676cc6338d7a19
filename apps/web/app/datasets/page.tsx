'use client';
import { Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { some } from '#core/format';
import type { VersionListing } from '#core/views/dataset';
import { Button } from '../../ui/button';
import { Ago } from '../../ui/figures';
import { Link } from '../../ui/link';
import { CARD, Page } from '../../ui/page';
import { useMay } from '../../ui/role';
import { select, useSelected } from '../../ui/selection';
import { Empty, Loaded } from '../../ui/states';
import { type Column, ROW_LINK, Table } from '../../ui/table';
import { addressOf, useDatasets } from './queries';
import { UploadPanel } from './upload-panel';

const COLUMNS: Column<VersionListing>[] = [
  {
    header: 'Dataset',
    className: 'w-full max-w-0',
    cell: ({ name, inputs }) => (
      <>
        <Link href={addressOf(name)} className={`block truncate font-medium ${ROW_LINK}`}>
          {name}
        </Link>
        <div className="truncate text-muted text-xs">{some(inputs)}</div>
      </>
    ),
  },
  {
    header: 'Items',
    className: 'text-right sm:min-w-24',
    cell: ({ count }) => count.toLocaleString('en-US'),
  },
  { header: 'Version', className: 'text-right sm:min-w-24', cell: ({ version }) => version },
  {
    header: 'Studies',
    className: 'min-w-24 text-right max-sm:hidden',
    cell: ({ studies }) => studies.length,
  },
  {
    header: 'Changed',
    className: 'min-w-32 text-right text-muted max-sm:hidden',
    cell: ({ createdAt }) => <Ago time={createdAt} />,
  },
];

export default function Datasets(): ReactNode {
  const datasets = useDatasets();
  const router = useRouter();
  const manages = useMay('manage');
  const uploading = useSelected('upload') && manages;
  return (
    <Page
      title="Datasets"
      about="The examples that a study is fitted to, decided by and tested on."
      actions={
        manages &&
        !uploading && (
          <Button tone="primary" icon={Plus} onClick={() => select({ upload: 1 })}>
            New dataset
          </Button>
        )
      }
    >
      {uploading ? (
        <UploadPanel onSaved={({ name }) => router.push(addressOf(name))} />
      ) : (
        <div className={CARD}>
          <Loaded query={datasets}>
            {(rows) =>
              rows.length > 0 ? (
                <Table label="Datasets" columns={COLUMNS} rows={rows} keyOf={({ name }) => name} />
              ) : (
                <Empty title="No datasets yet">
                  Choose New dataset to upload a spreadsheet, a JSON file or a folder of cases, or to paste
                  some rows.
                </Empty>
              )
            }
          </Loaded>
        </div>
      )}
    </Page>
  );
}
