import { type Command, Option } from 'commander';
import { JSON_OPTION, lazily, toNumber } from './action';

const reviews = (): Promise<typeof import('../commands/review')> => import('../commands/review');
const delivery = (): Promise<typeof import('../commands/delivery')> => import('../commands/delivery');
const promotions = (): Promise<typeof import('../commands/promotions')> => import('../commands/promotions');

export function addPatchCommands(belay: Command): void {
  belay
    .command('review <id> <number> [decision]')
    .description('approve, reject or undo a change; with no decision, print its flags and hunks')
    .option('--hunks <numbers>', 'approve only these hunks, or reject these, such as 1,3')
    .option('--comment <text>', "why; a rejection's comment reaches the proposer")
    .option(...JSON_OPTION)
    .action(lazily(reviews, 'review'));
  belay
    .command('finalise <id>')
    .description('measure the reviewed patch on the test split')
    .option(...JSON_OPTION)
    .action(lazily(reviews, 'finalise'));
  belay
    .command('export <id>')
    .description("print a study's patch, or another of its files")
    .option('--format <format>', 'patch, series, files, report, tsv or yaml', 'patch')
    .action(lazily(delivery, 'exportStudy'));
  belay
    .command('branch <id> <name>')
    .description("put a study's commits on a new branch of its repository")
    .action(lazily(delivery, 'branch'));
  belay
    .command('drift <id>')
    .description('say whether the patch still applies where its target stands now')
    .option(...JSON_OPTION)
    .option('--ref <ref>', "another branch, tag or commit than the study's")
    .option('--measure', 'measure the patch there')
    .action(lazily(delivery, 'drift'));
  belay
    .command('promote <finalists...>')
    .description('measure finalists, each ID or ID:CANDIDATE, against the baseline')
    .option(...JSON_OPTION)
    .option('--model <names...>', "the models to run them on; by default the first study's own")
    .option('--critical <criteria...>', 'criteria that must not regress')
    .option('--margin <share>', 'the net win that the interval must clear', toNumber)
    .option('--usd <dollars>', 'the cap for all models together', toNumber)
    .option('--items <count>', 'the most test items', toNumber)
    .option('--pairs <count>', 'pairs of runs, with no dataset', toNumber)
    .action(lazily(promotions, 'promote'));
  belay
    .command('promotion <id>')
    .description('show a promotion, decide it or resume it')
    .option(...JSON_OPTION)
    .addOption(
      new Option('--choose <finalist>', "make this one the target's baseline")
        .argParser(toNumber)
        .conflicts('keep'),
    )
    .option('--keep', 'keep the baseline')
    .option('--comment <text>', 'why')
    .option('--resume', 'go on with it, and wait for its end')
    .option('--usd <dollars>', 'with --resume: add to the cap', toNumber)
    .action(lazily(promotions, 'promotion'));
}
