import { type Command, Option } from 'commander';
import { JSON_OPTION, lazily } from './action';

const propose = (): Promise<typeof import('../commands/propose')> => import('../commands/propose');

export function addAgentCommands(belay: Command): void {
  belay
    .command('next [id]')
    .description(
      'take the next brief of a study whose proposer is external; exits with 3 once the climb is over',
    )
    .option(...JSON_OPTION)
    .action(lazily(propose, 'next'));
  belay
    .command('submit <id> <candidate>')
    .description('hand back a diff, read from stdin, and wait for its verdict')
    .requiredOption('-m, --hypothesis <text>', 'what the change does, and why it should score better')
    .option('--diff <file>', 'read the diff from a file')
    .addOption(new Option('--files <paths...>', 'send these files whole').conflicts('diff'))
    .option('--detach', 'return without the verdict')
    .option(...JSON_OPTION)
    .action(lazily(propose, 'submit'));
  belay
    .command('verdict <id> <candidate>')
    .description('wait for the verdict on a proposal')
    .option(...JSON_OPTION)
    .action(lazily(propose, 'verdict'));

  const parent = belay.command('parent').description('look at the files that a proposal must build on');
  parent
    .command('list <id> <candidate> [folder]')
    .description('list them, with their sizes')
    .action(lazily(propose, 'listParent'));
  parent
    .command('search <id> <candidate> <text>')
    .description('find lines that hold this text, ignoring case')
    .action(lazily(propose, 'searchParent'));
  parent
    .command('read <id> <candidate> <path>')
    .description('print one')
    .option('--from <line>', 'the first line, from 1')
    .option('--lines <count>', 'how many lines')
    .action(lazily(propose, 'readParent'));
  parent
    .command('patch <id> <candidate>')
    .description("print the patch that brings a checkout of the study's commit to them")
    .action(lazily(propose, 'parentPatch'));

  belay
    .command('mcp')
    .description('serve briefs and take proposals over the Model Context Protocol, on stdio')
    .action(lazily(() => import('../commands/mcp'), 'mcp'));
}
