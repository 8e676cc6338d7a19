import type { QueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { StoreEvent } from '#store/events';
import { isOfDeletedStudy } from '../studies/use-study';

/** Between two reads. The list of all studies costs the server more, and is not watched as closely. */
const PAUSE_MS = { study: 100, studies: 500 };

type Stale = [keyof typeof PAUSE_MS, ...string[]];

/** Queries under ['studies'] and ['study', id] follow the server's events. */
function staleAfter({ kind, id }: StoreEvent): Stale[] {
  if (kind === 'log') return [['study', id, 'state']];
  return [['studies'], kind === 'study' ? ['study', id] : ['study']];
}

/** Reads a query again at once, and then at most once a pause for as long as events keep coming. */
function throttledRefetch(client: QueryClient): (queryKey: Stale) => Promise<void> {
  const wantedAgain = new Map<string, boolean>();
  return async (queryKey) => {
    const name = String(queryKey);
    const running = wantedAgain.has(name);
    wantedAgain.set(name, true);
    if (running) return;
    while (wantedAgain.get(name)) {
      // A read that is already under way may have missed the change.
      wantedAgain.set(name, client.isFetching({ queryKey }) > 0);
      await client.invalidateQueries(
        { queryKey, predicate: (query) => !isOfDeletedStudy(query) },
        { cancelRefetch: false },
      );
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS[queryKey[0]]));
    }
    wantedAgain.delete(name);
  };
}

/** What a dashboard does with each of the server's events. */
export function followEvents(client: QueryClient): (event: StoreEvent) => void {
  const refetch = throttledRefetch(client);
  return (event) => staleAfter(event).forEach(refetch);
}

/** Holds the tab's one event stream, and lets go while hidden: a browser allows six. False while cut off. */
export function useLive(client: QueryClient, allowed: boolean): boolean {
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    if (!allowed) return;
    const onEvent = followEvents(client);
    let source: EventSource | undefined;
    let retry: number | undefined;
    function release(): void {
      clearTimeout(retry);
      source?.close();
    }
    function connect(): void {
      release();
      if (document.hidden) return;
      source = new EventSource('/api/v1/events');
      source.onopen = () => setConnected(true);
      source.onmessage = ({ data }) => onEvent(JSON.parse(data));
      // A browser gives up for good on an error status, such as a proxy's during a restart.
      source.onerror = () => {
        release();
        setConnected(false);
        retry = window.setTimeout(connect, 2000);
      };
    }
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      release();
    };
  }, [client, allowed]);
  return connected;
}
