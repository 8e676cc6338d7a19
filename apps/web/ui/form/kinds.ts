// The words for the options of a choice between shapes.
import type { Path } from '#core/study/issues';
import { titled } from './wording';

type Kind = { label: string; about?: string };

const STEPS: Record<string, Kind> = {
  prompt: { label: 'Prompt' },
  run: { label: 'Command' },
};

/** By the key that holds the choice, then by the option's name. */
const KINDS: Record<string, Record<string, Kind>> = {
  proposer: {
    command: {
      label: 'Command',
      about: 'Your own script, or a coding agent, edits the checkout in the sandbox.',
    },
    model: {
      label: 'Model',
      about: 'A model reads the brief and the editable files, and answers with an edit.',
    },
    parameters: { label: 'Parameters', about: 'Searches the ranges that you give. It needs no model.' },
    external: {
      label: 'External',
      about: 'The study waits for you, or an agent of yours, to hand in each change.',
    },
  },
  stages: STEPS,
  task: {
    ...STEPS,
    preset: {
      label: 'Coding agent',
      about: 'An agent works on a copy of each case, with the candidate skill.',
    },
    stages: { label: 'Pipeline', about: 'A change reruns only its own stage, and those that need it.' },
  },
  scorers: {
    equals: { label: 'Equals', about: 'Whether the output is the expected answer.' },
    contains: { label: 'Contains', about: 'Whether the output holds the expected answer.' },
    distance: { label: 'Edit distance', about: 'From 0 to 1: how near the output is to the expected text.' },
    regex: { label: 'Regular expression', about: 'Whether a pattern matches the output.' },
    json: { label: 'Valid JSON', about: 'Whether the output is JSON, and fits a schema if you give one.' },
    fields: { label: 'JSON fields', about: "The share of the expected object's fields that match." },
    number: { label: 'Number', about: "Whether the output's last number is near the expected one." },
    rank: { label: 'Rank (MRR)', about: 'For a list: 1 ÷ the rank of the first expected entry.' },
    precision: { label: 'Precision', about: "The share of the output's entries that are expected." },
    recall: { label: 'Recall', about: 'The share of the expected entries that the output has.' },
    f1: { label: 'F1', about: 'Precision and recall of a list, in one number.' },
    assertions: {
      label: "Each item's assertions",
      about: "The share of an item's own assertions that hold.",
    },
    turns: { label: 'Turns', about: 'How many model calls the task made.' },
    tokens: { label: 'Tokens', about: 'How many tokens the task used.' },
    cost: { label: 'Cost', about: 'What the task cost, in dollars.' },
    latency: { label: 'Latency', about: 'How long the task took, in milliseconds.' },
    command: { label: 'Your own command', about: "Runs in its own sandbox, on the baseline's code." },
    judge: {
      label: 'Judge',
      about: 'A model reads each output and answers your question, with its reasons.',
    },
  },
};

export function kindOf(path: Path, name: string): Kind {
  const key = path.findLast((part) => typeof part === 'string');
  return KINDS[String(key)]?.[name] ?? { label: titled(name) };
}
