import { HTTPException } from 'hono/http-exception';
import { cookies, headers } from 'next/headers';
import type { ReactNode } from 'react';
import { identify } from '../api/access';
import { servingInstance } from '../api/serving';
import { Shell } from './shell/shell';
import { Gate, SignIn } from './shell/sign-in';
import { THEME_COOKIE } from './shell/theme';
import './theme.css';

export const metadata = { icons: '/icon.svg' };

/** Pages hold no data of their own: all of it comes through the API, which checks each request again. */
async function Guarded({ theme, children }: { theme: string; children: ReactNode }): Promise<ReactNode> {
  const request = await headers();
  const instance = servingInstance();
  const holder = await identify(instance, request).catch((error: unknown) => {
    if (error instanceof HTTPException) return error.message;
    throw error;
  });
  if (typeof holder === 'string') return <Gate title="Please wait">{holder}</Gate>;
  return holder ? (
    <Shell holder={holder} theme={theme}>
      {children}
    </Shell>
  ) : (
    <SignIn />
  );
}

export default async function Layout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = (await cookies()).get(THEME_COOKIE)?.value ?? 'system';
  return (
    <html lang="en" data-theme={theme}>
      <body>
        <Guarded theme={theme}>{children}</Guarded>
      </body>
    </html>
  );
}
