'use client';
import { QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { usePathname } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { type Holder, may } from '#core/roles';
import { ApiError } from '../../api/client';
import { Link } from '../../ui/link';
import { HolderContext } from '../../ui/role';
import { Account } from './account';
import { useLive } from './live';
import { Logo } from './logo';
import { Permitted, rightFor } from './permitted';

const SECTIONS = [
  { href: '/', label: 'Studies' },
  { href: '/promotions', label: 'Promotions' },
  { href: '/targets', label: 'Targets' },
  { href: '/evaluators', label: 'Evaluators' },
  { href: '/datasets', label: 'Datasets' },
  { href: '/settings', label: 'Settings' },
];

function createQueryClient(): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({
      // The token was revoked: loading the page again shows how to sign in.
      onError: (error) => error instanceof ApiError && error.status === 401 && location.reload(),
    }),
    // The server is often on this machine, where being offline is no obstacle.
    defaultOptions: {
      queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false },
      mutations: { networkMode: 'always' },
    },
  });
}

type Props = { holder: Holder; theme: string; children: ReactNode };

export function Shell({ holder, theme, children }: Props): ReactNode {
  const [client] = useState(createQueryClient);
  const [, watched] = /^\/studies\/(?!new\b)(\w+)/.exec(usePathname()) ?? [];
  const connected = useLive(client, may(holder.role, 'read'), watched);
  const path = usePathname().replace(/^\/studies.*/, '/');
  const current = SECTIONS.findLast(({ href }) => path.startsWith(href));
  return (
    <QueryClientProvider client={client}>
      <header className="top-0 z-20 md:sticky border-b bg-surface">
        <a href="#main" className="absolute bg-surface p-3 not-focus:sr-only">
          Skip to content
        </a>
        <div className="mx-auto flex max-w-[88rem] flex-wrap items-center gap-x-5 gap-y-0.5 px-4 py-1.75 sm:px-6">
          <Link href="/" className="flex shrink-0 items-center gap-2 font-semibold tracking-tight">
            <Logo className="size-5" />
            Belay
          </Link>
          <nav
            aria-label="Main"
            className="flex overflow-x-auto max-md:order-last max-md:-mx-1.5 max-md:grow max-md:basis-full sm:gap-0.5"
          >
            {SECTIONS.filter(({ href }) => may(holder.role, rightFor(href))).map((section) => (
              <Link
                key={section.href}
                href={section.href}
                aria-current={section === current ? 'page' : undefined}
                className="rounded-md px-1.25 py-1 -outline-offset-2 max-sm:text-xs sm:px-2.5 font-medium text-muted hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink"
              >
                {section.label}
              </Link>
            ))}
          </nav>
          <Account holder={holder} theme={theme} />
        </div>
        {!connected && (
          <p role="status" className="border-t bg-warn-soft px-4 py-1.5 text-center text-warn">
            Cut off from the server, and trying again. Check that <code>belay start</code> is running.
          </p>
        )}
      </header>
      <main id="main" className="mx-auto max-w-[88rem] px-4 pt-5 pb-16 sm:px-6">
        <HolderContext value={holder}>
          <Permitted>{children}</Permitted>
        </HolderContext>
      </main>
    </QueryClientProvider>
  );
}
