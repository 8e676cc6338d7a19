// What the endpoints offer, for every form that names a model.
import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Catalogue, EndpointView } from '#core/views/endpoint';
import { api, read } from '../../ui/api';
import { Suggest } from '../../ui/form/inputs';

const FRESH_MS = 10_000;

export function useEndpoints(): UseQueryResult<EndpointView[]> {
  return useQuery({
    queryKey: ['endpoints'],
    queryFn: () => read(api.endpoints.$get()),
    staleTime: FRESH_MS,
  });
}

export function useCatalogues(): UseQueryResult<Catalogue[]> {
  // Under a key of its own, so that saving an endpoint does not wait for its answer.
  const { dataUpdatedAt, isSuccess } = useEndpoints();
  return useQuery({
    queryKey: ['models', dataUpdatedAt],
    enabled: isSuccess,
    placeholderData: keepPreviousData,
    queryFn: ({ signal }) => read(api.models.$get({}, { init: { signal } })),
    staleTime: Infinity,
  });
}

/** Offers the endpoints' names and their models to the fields within. */
export function KnownModels({ children }: { children: ReactNode }): ReactNode {
  const catalogues = useCatalogues().data ?? [];
  const model = [...new Set(catalogues.flatMap(({ models }) => models.map(({ name }) => name)))];
  // The environment's endpoint goes by its URL, and no study can name it.
  const endpoint = catalogues.map((each) => each.endpoint).filter((name) => !name.includes('://'));
  return <Suggest values={{ model, endpoint }}>{children}</Suggest>;
}
