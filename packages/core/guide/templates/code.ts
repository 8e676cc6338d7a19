// Goals that a command measures.
import { Refusal } from '../../errors';
import { numbersIn } from '../../parameters/file';
import { shellWord } from '../../shell';
import type { ParameterSpec } from '../../study/parameter';
import { askObjective, type Plan, type Setting } from '../plan';
import { firstOf, pathsLike } from '../repository';

const MOST_PARAMETERS = 12;
/** Numbers that name something, or that a search could only overfit. */
const NOT_A_KNOB = /port|version|seed|(^|[._])id$/i;
const WITHOUT_LOSING = /\bwithout (?:losing|lowering|reducing|dropping) (?:any |the |on )?([\w-]+)/i;

export function latency({ interview, stack }: Setting): Plan {
  const run = interview.ask('run', stack.bench?.run);
  const objective = askObjective(
    interview,
    run === stack.bench?.run ? stack.bench.metric : 'wall_ms',
    'minimize',
  );
  const isMean = objective.metric === 'ns_per_op';
  if (!run)
    interview.found.push('It has no benchmark that Belay knows. Name a command, or let a model write one.');
  return {
    objective,
    evaluator: { kind: 'command', run, reads: 'benchmarks' },
    limits: isMean ? [{ metric: 'benchmarks', min: 'baseline' }] : undefined,
  };
}

export function testTime({ interview, stack }: Setting): Plan {
  return {
    evaluator: { kind: 'command', run: interview.ask('run', stack.test), reads: 'tests' },
    objective: { metric: 'wall_ms', goal: 'minimize' },
    limits: [{ metric: 'passed', min: 'baseline' }],
    check: '',
    program: 'Every test must still run, and still check what it checks now.',
  };
}

export function coverage({ interview, stack }: Setting): Plan {
  return {
    evaluator: { kind: 'command', run: interview.ask('run', stack.coverage?.run), reads: 'coverage' },
    objective: { metric: 'coverage', goal: 'maximize' },
    edit: stack.coverage ? [stack.coverage.newTests] : [],
    newFiles: true,
    check: '',
    program: 'Add tests in new files. Each must assert what the code should do, and not merely run it.',
  };
}

export function bundleSize({ interview, stack, repository }: Setting): Plan {
  const build = interview.ask('build', stack.build);
  const named = /\b(dist|build|out)\//.exec(repository.text('package.json'))?.[1];
  const bundle = shellWord(interview.ask('bundle', named));
  const files = `find ./${bundle} -type f ! -name '*.map' ! -name '*.d.*ts' | sort`;
  const measure = `${files} | tr '\\n' '\\0' | xargs -0 cat > /tmp/bundle && test -s /tmp/bundle`;
  return {
    evaluator: {
      kind: 'command',
      run: `${build} && ${measure} && echo METRIC gzip_bytes=$(gzip -9 < /tmp/bundle | wc -c)`,
    },
    objective: { metric: 'gzip_bytes', goal: 'minimize' },
    check: stack.test && `${build} && ${stack.test}`,
  };
}

export function training({ interview, repository }: Setting): Plan {
  const script = firstOf(repository, 'train.py');
  const printed = /\b(val_bpb|val_loss|val_acc(?:uracy)?|accuracy)[:=]/.exec(
    repository.text('train.py'),
  )?.[1];
  const run = interview.ask('run', script && `python3 ${script}`);
  return {
    // A run with a budget of time gets less done beside another.
    evaluator: { kind: 'command', run, exclusive: true },
    objective: askObjective(
      interview,
      printed,
      printed ? (printed.includes('acc') ? 'maximize' : 'minimize') : undefined,
    ),
    edit: script ? [script] : undefined,
    program: 'Leave the validation data, and the way the metric is computed, as they are.',
  };
}

function parameterIn(file: string, range: string): ParameterSpec {
  const [, name, min, max] = /^(.+)=(.+?)\.\.(.+)$/.exec(range) ?? [];
  if (!name) throw new Refusal(`"${range}" is not a range. Write it as NAME=MIN..MAX.`);
  return { file, name, min: Number(min), max: Number(max) };
}

export function tuning(setting: Setting): Plan {
  const { goal, interview, repository } = setting;
  const files = pathsLike(
    repository,
    /^(configs?\/[^/]+|(config|settings|params|parameters|thresholds)[^/]*)\.\w+$/,
  );
  const named = files.filter((path) => goal.includes(path));
  const file = interview.pick('config', named.length > 0 ? named : files);
  const ranges = numbersIn(file, repository.text(file))
    .filter(({ name, value }) => value > 0 && !NOT_A_KNOB.test(name) && !/\s/.test(name))
    .slice(0, MOST_PARAMETERS)
    .map(
      ({ name, value }) =>
        `${name}=${Number.isInteger(value) ? Math.ceil(value / 2) : value / 2}..${value * 2}`,
    );
  const chosen = file && interview.ask('parameters', ranges.join(' ') || undefined);
  const parameters = (chosen.match(/\S+/g) ?? []).map((range) => parameterIn(file, range));
  return { ...other(setting), edit: [file], proposer: { kind: 'parameters', parameters } };
}

export function other({ goal, interview }: Setting): Plan {
  const run = interview.ask('run');
  const objective = askObjective(interview);
  const floors = interview.ask('floors', WITHOUT_LOSING.exec(goal)?.[1] ?? '').match(/\S+/g);
  return {
    evaluator: { kind: 'command', run },
    objective,
    limits: floors?.map((metric) => ({ metric, min: 'baseline' })),
  };
}
