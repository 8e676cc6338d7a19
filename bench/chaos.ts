// npx tsx bench/chaos.ts [--queue postgres|redis] [--kills 200] [--seed 1]. Ctrl-C ends the faults, and still checks.
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { runChaos } from './faults/chaos';

const text = { type: 'string' } as const;
const { queue, kills, seed } = z
  .object({
    queue: z.enum(['postgres', 'redis']).default('postgres'),
    kills: z.coerce.number().int().default(200),
    seed: z.coerce.number().int().default(1),
  })
  .parse(parseArgs({ options: { queue: text, kills: text, seed: text } }).values);

const ending = new AbortController();
process.on('SIGINT', () => ending.abort());
const report = await runChaos({
  ...{ queue, seed, plan: kills, candidates: 16, signal: ending.signal },
  onFault: (name, count) => console.error(`${new Date().toISOString()} ${count} kills; ${name}`),
});
console.log(JSON.stringify(report, null, 2));
process.exit(report.problems.length > 0 ? 1 : 0);
