import { writeFile } from 'node:fs/promises';
import { Argument, Option, program } from 'commander';
import { chart } from './chart';
import { benchHonesty } from './honesty';
import { benchItems } from './items';
import { benchOverlap } from './overlap';
import { seeds } from './result';
import { benchScalar } from './scalar';
import { benchUncapped } from './uncapped';
import { SETS } from './worlds/sets';

const PARTS = ['scalar', 'items', 'honesty', 'overlap', 'uncapped'];

program
  .description(
    "Drives Belay's search and its peers in simulated worlds, and prints the tables of docs/search.md.",
  )
  .addArgument(new Argument('[parts...]').choices(PARTS))
  .addOption(new Option('--set <name>', 'the worlds to run').choices(Object.keys(SETS)).default('first'))
  .option('--seeds <count>', 'seeds for each figure; honesty takes ten times as many', Number, 200)
  .option('--chart <file>', 'draw the item worlds as SVG')
  .parse();

const options = program.opts<{ set: keyof typeof SETS; seeds: number; chart?: string }>();
if (!Number.isInteger(options.seeds) || options.seeds < 2)
  program.error('--seeds takes a whole number of at least 2.');
const wanted = (part: string): boolean => program.args.length === 0 || program.args.includes(part);
const { scalar, items, firstSeed } = SETS[options.set];
const sample = options.set === 'first' ? [scalar[4], items[1]] : [scalar[0], items[0], items[3]];
const some = sample.filter((spec) => spec !== undefined);

if (wanted('scalar')) benchScalar(scalar, seeds(options.seeds, firstSeed));
if (wanted('items')) {
  const panels = await benchItems(items, seeds(options.seeds, firstSeed));
  if (options.chart) await writeFile(options.chart, chart(panels));
}
if (wanted('honesty')) benchHonesty(some, seeds(10 * options.seeds, firstSeed));
if (wanted('overlap')) benchOverlap(seeds(options.seeds, firstSeed));
if (wanted('uncapped')) benchUncapped(some, seeds(options.seeds, firstSeed));
