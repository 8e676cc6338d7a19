import type { Command } from 'commander';
import { JSON_OPTION, lazily, toNumber } from './action';

const studies = (): Promise<typeof import('../commands/studies')> => import('../commands/studies');
const steering = (): Promise<typeof import('../commands/steering')> => import('../commands/steering');

export function addStudyCommands(belay: Command): void {
  belay
    .command('init [goal...]')
    .description('draft a study from a goal in plain words, run it once, and write its file')
    .option('--repo <path>', 'a path or a git URL', '.')
    .option('--ref <ref>', 'a branch, tag or commit')
    .option('--credentials <secret>', 'the stored secret for a private https URL')
    .option('--template <name>', 'the kind of goal, where the words do not tell')
    .option(
      '--answer <id=text>',
      'answer a question, or overrule the draft',
      (pair, all: string[]) => [...all, pair],
      [],
    )
    .option('--model <name>', 'a model that asks what is unclear and writes a benchmark')
    .option('--endpoint <name>', "the model's endpoint")
    .option('--dataset <file>', 'examples, for a prompt, a skill or a search')
    .option('--expected <column>', "the dataset's column of expected answers")
    .option('--spoil', 'test the evaluator, and protect what it does not measure')
    .option('--output <file>', 'the file to write', 'study.yaml')
    .option('--force', 'replace that file')
    .option('--yes', 'ask nothing, and accept a draft that runs')
    .action(lazily(() => import('../commands/init'), 'init'));
  belay
    .command('spoil <file>')
    .description("find the editable parts that a study's evaluators do not measure")
    .option('--parts <count>', 'the most parts to spoil; 20 by default', toNumber)
    .option('--protect', 'protect them in the study file')
    .option(...JSON_OPTION)
    .action(lazily(() => import('../commands/spoil'), 'spoil'));
  belay
    .command('run <file>')
    .description('run a study to its end')
    .option(...JSON_OPTION)
    .option('--detach', 'print the id and return; needs a running server')
    .action(lazily(studies, 'run'));
  belay
    .command('show <id>')
    .description("print a study's result so far")
    .option(...JSON_OPTION)
    .option('--wait', 'wait until it ends or pauses')
    .action(lazily(studies, 'show'));
  belay.command('pause <id>').description('pause a study').action(lazily(studies, 'pause'));
  belay
    .command('resume <id>')
    .description('go on with a paused study')
    .option(...JSON_OPTION)
    .action(lazily(studies, 'resume'));
  belay
    .command('stop <id>')
    .description('end the climb, then audit and confirm what was kept')
    .option(...JSON_OPTION)
    .option('--skip-audit', 'go straight to the confirmation')
    .action(lazily(studies, 'stop'));
  belay
    .command('idea <id> <text>')
    .description("queue an idea for one proposal's brief")
    .action(lazily(steering, 'idea'));
  belay
    .command('extend <id>')
    .description("add to a study's budget; a finished study goes on as a fork")
    .option(...JSON_OPTION)
    .option('--candidates <count>', 'more proposals', toNumber)
    .option('--stall <count>', 'more proposals without a keep', toNumber)
    .option('--evaluations <count>', 'more runs or items', toNumber)
    .option('--usd <dollars>', 'more dollars', toNumber)
    .option('--time <duration>', 'more running time')
    .action(lazily(steering, 'extend'));
  belay
    .command('fork <id>')
    .description('run a new study from the patch of this one, or from a candidate')
    .option(...JSON_OPTION)
    .option('--candidate <number>', 'the candidate to start from', toNumber)
    .option('--ref <ref>', 'a newer commit')
    .option('--fresh-test', 'deal the splits afresh')
    .option('--file <study>', 'a study file with new evaluators, dataset, proposer or budget')
    .action(lazily(steering, 'fork'));
  belay
    .command('notes <id>')
    .description("print what has and has not worked for a study's target")
    .option('--worked <text>', 'add what worked')
    .option('--failed <text>', 'add what did not')
    .action(lazily(steering, 'notes'));
}
