import { type Command, Option } from 'commander';
import { JSON_OPTION, lazily } from './action';

const datasets = (): Promise<typeof import('../commands/datasets')> => import('../commands/datasets');

export function addDataCommands(belay: Command): void {
  const dataset = belay.command('dataset').description('read and store datasets');
  const reading = (name: string): Command =>
    dataset
      .command(`${name} <file>`)
      .option(...JSON_OPTION)
      .option('--expected <column>', 'the column of expected answers')
      .option('--inputs <columns...>', 'the columns that a task gets; by default all others')
      .option('--metadata <columns...>', 'columns that no task gets')
      .option('--split <column>', "the column that names each item's split")
      .option('--sheet <name>', 'the sheet of a workbook that has several');
  reading('preview')
    .description('show a file or a folder of cases as an upload would read it')
    .action(lazily(datasets, 'preview'));
  reading('add')
    .description('store a file or a folder of cases')
    .option('--name <name>', 'the dataset that it becomes the next version of')
    .action(lazily(datasets, 'add'));
  belay
    .command('import <file>')
    .description('store a results.tsv or a pi-autoresearch log as unverified history')
    .addOption(
      new Option('--goal <goal>', 'where the log does not show it').choices(['minimize', 'maximize']),
    )
    .option(...JSON_OPTION)
    .action(lazily(() => import('../commands/import'), 'importLog'));
}
