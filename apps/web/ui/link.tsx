import NextLink from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

/** Pages hold no data, so fetching one ahead gains little, and a table would do it for every row. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
