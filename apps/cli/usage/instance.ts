import type { Command } from 'commander';
import { lazily } from './action';

const serve = (): Promise<typeof import('../commands/serve')> => import('../commands/serve');
const backups = (): Promise<typeof import('../commands/backup')> => import('../commands/backup');

export function addInstanceCommands(belay: Command): void {
  const withWorker = (name: string): Command =>
    belay
      .command(name)
      .option('--slots <count>', 'steps at once')
      .option(
        '--labels <names>',
        'what the worker offers, with commas between; by default gpu if there is one',
      );
  withWorker('start')
    .description('start the database, a worker and the dashboard')
    .option('--no-worker', 'leave the work to `belay worker`')
    .option('--new-secret', "replace the instance's lost secret; stored keys must be entered again")
    .action(lazily(serve, 'start'));
  withWorker('worker').description('start one more worker').action(lazily(serve, 'worker'));
  belay
    .command('doctor')
    .description('check this machine and its settings, and name the fix for what is wrong')
    .action(lazily(() => import('../commands/doctor'), 'doctor'));
  belay
    .command('secret <name>')
    .description('store a secret, read from stdin, for `sandbox.secrets`')
    .action(lazily(() => import('../commands/secret'), 'secret'));
  belay
    .command('backup <file>')
    .description('write the whole instance to a file; studies may go on meanwhile')
    .action(lazily(backups, 'backup'));
  belay
    .command('restore <file>')
    .description('fill an empty instance from a backup')
    .option('--new-secret', 'go ahead without the secret that opens its stored keys')
    .action(lazily(backups, 'restore'));
}
