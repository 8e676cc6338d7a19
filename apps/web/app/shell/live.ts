import type { QueryClient, QueryKey } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { updated } from '#core/views/changes';
import type { ServerEvent, StudyUpdate } from '#core/views/study';
import { isOfDeletedStudy } from '../studies/use-study';

const THROTTLE_MS = 300;

/**
 * Reads the queries under a key again at once, and then at most once a pause for as long as events keep coming.
 * It leaves out those whose third part is `except`.
 */
function throttledRefetch(client: QueryClient): (queryKey: QueryKey, except?: string) => Promise<void> {
  const wantedAgain = new Map<string, boolean>();
  return async (queryKey, except) => {
    const name = String([queryKey, except]);
    const running = wantedAgain.has(name);
    wantedAgain.set(name, true);
    if (running) return;
    const predicate = (query: { queryKey: QueryKey }): boolean =>
      !isOfDeletedStudy(query) && !(except && query.queryKey[2] === except);
    while (wantedAgain.get(name)) {
      // A read that is already under way may have missed the change.
      wantedAgain.set(name, client.isFetching({ queryKey, predicate }) > 0);
      await client.invalidateQueries({ queryKey, predicate }, { cancelRefetch: false });
      await new Promise((resolve) => setTimeout(resolve, THROTTLE_MS));
    }
    wantedAgain.delete(name);
  };
}

/** Queries under ['studies'] and ['study', id] follow the server's events. The `watched` study's state comes with them. */
export function followEvents(client: QueryClient, watched?: string): (event: ServerEvent) => void {
  const refetch = throttledRefetch(client);
  return (event) => {
    const { kind, id } = event;
    const state = ['study', id, 'state'];
    if (event.kind === 'update') {
      const known = client.getQueryData<StudyUpdate>(state);
      if (known && known.revision >= event.since) client.setQueryData(state, updated(known, event.update));
      else void refetch(state);
    } else if (kind === 'log') {
      if (id !== watched) void refetch(state);
    } else {
      void refetch(['studies']);
      void refetch(kind === 'all' ? ['study'] : ['study', id], id === watched ? 'state' : undefined);
    }
  };
}

/** Holds the tab's one event stream, and lets go while hidden: a browser allows six. False while cut off. */
export function useLive(client: QueryClient, allowed: boolean, watched?: string): boolean {
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    if (!allowed) return;
    const onEvent = followEvents(client, watched);
    let source: EventSource | undefined;
    let retry: number | undefined;
    function release(): void {
      clearTimeout(retry);
      source?.close();
    }
    function connect(): void {
      release();
      if (document.hidden) return;
      source = new EventSource(`/api/v1/events${watched ? `?study=${encodeURIComponent(watched)}` : ''}`);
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
  }, [client, allowed, watched]);
  return connected;
}
