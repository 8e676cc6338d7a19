import { writeFileSync } from 'node:fs';
import { openCluster } from './cluster';
import { propose, seed } from './scale/seed';

const cluster = await openCluster('postgres');
const server = cluster.belay('start');
try {
  console.time('seed');
  const s = await seed(cluster, { candidates: 10000, gains: 100, items: 20000, studies: 200 });
  console.timeEnd('seed');
  await propose(s, 'none');
  writeFileSync(
    '/tmp/belay/scale-scratch/env',
    `export BELAY_HOME=${cluster.home} ID=${s.id} PORT=4671 BELAY_TOKEN=bench\n`,
  );
} catch (e) {
  console.log(e, server.output);
}
await cluster.stop();
