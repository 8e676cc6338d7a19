import { setFlagsFromString } from 'node:v8';
import { type DatabaseHold, holdDatabase } from './database';
import { LEAN_FLAGS } from './lean';
import { ensurePrograms } from './programs';
import type { ServiceOptions, Services } from './services';

/** Loads the worker's code while Postgres starts. `onDatabase` lets the caller overlap more. */
export async function launchServices(
  options: ServiceOptions,
  onDatabase?: (database: DatabaseHold) => void,
): Promise<Services> {
  for (const flag of LEAN_FLAGS) setFlagsFromString(flag);
  if (process.platform === 'linux' && options.slots !== 0) await ensurePrograms(['bwrap']);
  const holding = holdDatabase().then((database) => {
    onDatabase?.(database);
    return database;
  });
  const [database, { startServices }] = await Promise.all([holding, import('./services')]);
  return startServices(database, options);
}
