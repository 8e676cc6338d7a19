import { type QueryKey, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { StudySpec } from '#core/study/study';
import type { CandidateDetail } from '#core/views/candidate';
import { updated } from '#core/views/changes';
import type { StudyUpdate } from '#core/views/study';
import { api, read } from '../../ui/api';

/** The clock and the count of workers change without an event. */
const TICK_MS = 5000;

/** Deleting a study is an event too, and reading it again then would only fail. */
const deleted = new Set<string>();

export function isOfDeletedStudy({ queryKey: [kind, id] }: { queryKey: QueryKey }): boolean {
  return kind === 'study' && deleted.has(String(id));
}

export async function deleteStudy(id: string): Promise<void> {
  deleted.add(id);
  await api.studies[':id'].$delete({ param: { id } }).catch((error) => {
    deleted.delete(id);
    throw error;
  });
}

/** A study with all its candidates, in order. After the first read, only those that changed are fetched. */
export function useStudy(id: string): UseQueryResult<StudyUpdate> {
  return useQuery({
    queryKey: ['study', id, 'state'],
    async queryFn({ client, queryKey }) {
      const known = (): StudyUpdate | undefined => client.getQueryData(queryKey);
      const query = { since: known()?.revision ?? 0 };
      const update = await read(api.studies[':id'].updates.$get({ param: { id }, query }));
      // The event stream may have brought a later one meanwhile.
      return updated(known(), update);
    },
    enabled: () => !deleted.has(id),
    structuralSharing: false,
    refetchInterval: ({ state: { data } }) => (data?.status === 'running' || data?.workers === 0) && TICK_MS,
  });
}

export function useCandidate(id: string, number: number): UseQueryResult<CandidateDetail> {
  return useQuery({
    queryKey: ['study', id, 'candidate', number],
    // As text, since the client leaves a 0 out of a path.
    queryFn: () =>
      read(api.studies[':id'].candidates[':number'].$get({ param: { id, number: String(number) } })),
  });
}

export function useSpec(id: string): UseQueryResult<StudySpec> {
  return useQuery({
    queryKey: ['spec', id],
    queryFn: () => read(api.studies[':id'].spec.$get({ param: { id } })),
  });
}
