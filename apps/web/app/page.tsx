'use client';
import { useQuery } from '@tanstack/react-query';
import { MessageSquareText, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, read } from '../ui/api';
import { buttonClass, LinkButton } from '../ui/button';
import { CARD, Page } from '../ui/page';
import { useMay } from '../ui/role';
import { SelectLink, useSelected } from '../ui/selection';
import { Empty, Loaded } from '../ui/states';
import { Examples } from './studies/examples';
import { ImportButton } from './studies/import';
import { StudyTable } from './studies/study-table';

export default function Studies(): ReactNode {
  const studies = useQuery({ queryKey: ['studies'], queryFn: () => read(api.studies.$get()) });
  const inArchive = useSelected('archived') !== null;
  const rows = studies.data?.filter(({ archived }) => archived === inArchive) ?? [];
  const elsewhere = (studies.data?.length ?? 0) - rows.length;
  const manages = useMay('manage');
  return (
    <Page
      title={inArchive ? 'Archived studies' : 'Studies'}
      actions={
        <>
          {(inArchive || elsewhere > 0) && (
            <SelectLink to={{ archived: inArchive ? null : 1 }} className={buttonClass('quiet')}>
              {inArchive ? 'Back to studies' : `Archived (${elsewhere})`}
            </SelectLink>
          )}
          {manages && (
            <>
              <ImportButton />
              <LinkButton href="/studies/new/guided" icon={MessageSquareText}>
                Start from a sentence
              </LinkButton>
              <LinkButton href="/studies/new" tone="primary" icon={Plus}>
                New study
              </LinkButton>
            </>
          )}
        </>
      }
    >
      <Loaded query={studies}>
        {() => (
          <>
            <div className={CARD}>
              {rows.length > 0 ? (
                <StudyTable studies={rows} />
              ) : inArchive ? (
                <Empty title="Nothing is archived">Archive a study from its own page.</Empty>
              ) : (
                <Empty title="No studies yet">
                  A study tries changes to a repository, keeps those that measure better, and hands you a
                  small patch. {manages && 'Start an example below, or make a new study of your own.'}
                </Empty>
              )}
            </div>
            {manages && !inArchive && <Examples />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
