import * as z from 'zod';
import { openStore } from '#store/store';
import type { Instance } from './instance';

const Environment = z.object({
  DATABASE_URL: z.string(),
  REDIS_URL: z.string().optional(),
  BELAY_SECRET: z.string().min(1),
  BELAY_TOKEN: z.string().min(1),
  BELAY_URL: z.string().optional(),
});

/** Next loads this module once for pages and once for routes; both share the process's connections. */
const shared = globalThis as { belay?: Instance };

/** The instance that `belay start` described in the environment. */
export function servingInstance(): Instance {
  if (!shared.belay) {
    const env = Environment.parse(process.env);
    const store = openStore({
      databaseUrl: env.DATABASE_URL,
      redisUrl: env.REDIS_URL,
      secret: env.BELAY_SECRET,
    });
    shared.belay = { store, token: env.BELAY_TOKEN, publicUrl: env.BELAY_URL };
  }
  return shared.belay;
}
