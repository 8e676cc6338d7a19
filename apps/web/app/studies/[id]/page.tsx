'use client';
import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { ApiError } from '../../../api/client';
import { useSelected } from '../../../ui/selection';
import { Loaded } from '../../../ui/states';
import NotFound from '../../not-found';
import { useSpec, useStudy } from '../use-study';
import { CandidateScreen } from './candidate/screen';
import { Imported } from './imported';
import { Overview } from './overview';

export default function Study(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useStudy(id);
  // Asked for now, so that the tabs which need it do not wait for the curve to be drawn first.
  useSpec(id);
  const candidate = useSelected('candidate');
  if (query.error instanceof ApiError && query.error.status === 404) return <NotFound />;
  return (
    <Loaded query={query}>
      {(study) =>
        candidate ? (
          <CandidateScreen study={study} number={Number(candidate)} />
        ) : study.imported ? (
          <Imported study={study} />
        ) : (
          <Overview study={study} />
        )
      }
    </Loaded>
  );
}
