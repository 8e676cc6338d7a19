import { HTTPException } from 'hono/http-exception';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { identify } from '../api/access';
import { servingInstance } from '../api/serving';
import { Shell } from './shell/shell';
import { Gate, SignIn } from './shell/sign-in';
import './theme.css';

export const metadata = { icons: '/icon.svg' };

/** Pages hold no data of their own: all of it comes through the API, which checks each request again. */
async function Guarded({ children }: { children: ReactNode }): Promise<ReactNode> {
  const request = await headers();
  const instance = servingInstance();
  const holder = await identify(instance, request).catch((error: unknown) => {
    if (error instanceof HTTPException) return error.message;
    throw error;
  });
  if (typeof holder === 'string') return <Gate title="Please wait">{holder}</Gate>;
  return holder ? <Shell holder={holder}>{children}</Shell> : <SignIn />;
}

export default function Layout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>
        <Guarded>{children}</Guarded>
      </body>
    </html>
  );
}
