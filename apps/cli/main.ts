#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf, Refusal } from '#core/errors';
import { version } from '../../package.json';
import { ApiError } from '../web/api/client';
import { addAgentCommands } from './usage/agents';
import { addDataCommands } from './usage/data';
import { addInstanceCommands } from './usage/instance';
import { addPatchCommands } from './usage/patches';
import { addStudyCommands } from './usage/studies';

const belay = new Command('belay')
  .description('Change, measure, keep or discard: autoresearch with gains that hold.')
  .version(version)
  .exitOverride();

addInstanceCommands(belay.commandsGroup('Running Belay:'));
addStudyCommands(belay.commandsGroup('Studies:'));
addPatchCommands(belay.commandsGroup('Review and delivery:'));
addDataCommands(belay.commandsGroup('Data:'));
addAgentCommands(belay.commandsGroup('For an external proposer:'));

try {
  await belay.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error((await import('./report')).plain(messageOf(error)));
    process.exitCode = error instanceof Refusal || (error instanceof ApiError && error.status < 500) ? 2 : 1;
  }
}
// Output to a pipe is written in the background, and exiting would cut it short.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
