import { type ReactNode, useState } from 'react';
import { count } from '#core/format';
import { Button } from './button';

/** The start of a list that may be very long, and a button for more of it while there is more. */
export function useUnfolding<Entry>(
  list: Entry[],
  atFirst: number,
  ...noun: [one: string, many?: string]
): [Entry[], ReactNode] {
  const [shown, setShown] = useState(atFirst);
  return [
    list.slice(0, shown),
    list.length > shown && (
      <Button key="more" tone="quiet" className="w-full" onClick={() => setShown(shown * 3)}>
        Show more of the remaining {count(list.length - shown, ...noun)}
      </Button>
    ),
  ];
}
