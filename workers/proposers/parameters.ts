import { Refusal } from '#core/errors';
import { readParameter, writeParameter } from '#core/parameters/file';
import { suggest } from '#core/parameters/sampler';
import { differences, type NumberedTrial, type Point, type Trial } from '#core/parameters/trial';
import type { Goal } from '#core/study/objective';
import type { ParameterSpec, ParameterValue } from '#core/study/parameter';
import { editableText } from '../workspace/text';
import type { Tree, Workspace } from '../workspace/types';
import type { Proposer } from './types';

/** The largest `parallel` that a study may have. */
const MOST_AT_ONCE = 64;

type Settings = {
  parameters: ParameterSpec[];
  goal: Goal;
  seed: number;
  /** Oldest first, from the baseline; in a long study, the best and the latest few hundred. */
  trials: () => Promise<NumberedTrial[]>;
};

async function readFiles(
  workspace: Workspace,
  tree: Tree,
  parameters: ParameterSpec[],
): Promise<Record<string, string>> {
  const read = async (file: string): Promise<[string, string]> => {
    const bytes = await workspace.read(tree, file);
    if (!bytes) throw new Refusal(`Cannot tune ${file}: the target has no such committed file.`);
    const text = editableText(bytes);
    if (text === null) throw new Refusal(`Cannot tune ${file}: it is not UTF-8 text.`);
    return [file, text];
  };
  return Object.fromEntries(await Promise.all([...new Set(parameters.map(({ file }) => file))].map(read)));
}

/** Each parameter's value in a tree. Throws a Refusal for one that cannot be tuned. */
export async function readParameters(
  workspace: Workspace,
  tree: Tree,
  parameters: ParameterSpec[],
): Promise<ParameterValue[]> {
  const twice = parameters.find(
    ({ file, name }, index) =>
      parameters.findIndex((other) => other.file === file && other.name === name) < index,
  );
  if (twice) throw new Refusal(`The parameter ${twice.name} in ${twice.file} is listed twice.`);
  const files = await readFiles(workspace, tree, parameters);
  return parameters.map((parameter) => readParameter(files[parameter.file] as string, parameter).value);
}

export function parametersProposer({ parameters, goal, seed, trials }: Settings): Proposer {
  return async ({ brief, parent, workspace }) => {
    const files = await readFiles(workspace, parent, parameters);
    const found = parameters.map((parameter) => ({
      parameter,
      ...readParameter(files[parameter.file] as string, parameter),
    }));
    const current = found.map(({ value }) => value);
    const stepped = found.map(({ parameter, whole }) =>
      whole && [parameter.min, parameter.max].every(Number.isInteger)
        ? { ...parameter, step: parameter.step ?? 1 }
        : parameter,
    );

    // Proposals written at once do not see each other, so each works out what the earlier ones will try.
    const recorded = await trials();
    const known: Trial[] = [...recorded];
    let values: Point | null = null;
    for (let number = Math.max(1, brief.candidate - MOST_AT_ONCE); number <= brief.candidate; number++) {
      if (number < brief.candidate && recorded.some((trial) => trial.number === number)) continue;
      values = suggest({ parameters: stepped, goal, trials: known, current, seed, number });
      if (!values) break;
      known.push({ values, score: null, outcome: 'pending' });
    }
    if (!values) return { outcome: 'exhausted' };

    const edited = new Map<string, string>();
    const moves = differences(values, current).map((index) => {
      const [parameter, value] = [parameters[index], values[index]] as [ParameterSpec, ParameterValue];
      const { file, name } = parameter;
      edited.set(file, writeParameter(edited.get(file) ?? (files[file] as string), parameter, value));
      const shared = parameters.some((other) => other.name === name && other.file !== file);
      return `${name}${shared ? ` in ${file}` : ''} ${current[index]} → ${value}`;
    });
    const change = await workspace.write(
      parent,
      new Map([...edited].map(([file, text]) => [file, Buffer.from(text)])),
    );
    return { outcome: 'change', hypothesis: moves.join(', '), change, values };
  };
}
