import { toDotPath } from 'zod/v4/core';
import type { Path, Problem } from '#core/study/issues';
import type { Slot } from './slot';

export type Wording = {
  label: string;
  /** By default, the schema's description. */
  hint?: string;
  example?: string;
  /** Shown from the start, as required keys are; the rest fold away. */
  main?: boolean;
  /** Takes a whole row. */
  wide?: boolean;
  /** One entry of a list. */
  noun?: string;
  /** What the names and the values of a record are. */
  pair?: [string, string];
  /** The words for the values of an enum. */
  choices?: Record<string, string>;
  /** Its name in a choice between keys of which only one may be given. */
  either?: string;
};

/** By `parent.key`, else by key. A key that is not here gets its own name as its label. */
const WORDS: Record<string, Partial<Wording>> = {
  repo: {
    label: 'Repository',
    hint: "A path on the worker's machine, or a git URL. It is only read.",
    example: '~/code/parser',
    main: true,
    wide: true,
  },
  ref: { label: 'Branch, tag or commit', example: 'HEAD' },
  freshTest: { label: 'Fresh test split' },
  models: { noun: 'model' },
  critical: {
    label: 'Critical criteria',
    hint: 'Scorers, named checks or questions of a judge that must not fall, one a line',
    wide: true,
  },
  files: { noun: 'file', pair: ['Path', 'Text'] },
  add: { label: "The study's own files", noun: 'file', pair: ['Path', 'Text'] },
  preset: { label: 'Coding agent', main: true, choices: { 'claude-code': 'Claude Code' } },
  'proposer.preset': {
    label: 'Or a coding agent',
    example: 'None',
    main: true,
    choices: { 'claude-code': 'Claude Code' },
  },
  include: {
    label: 'Ignored files to include',
    hint: 'Ignored files that runs need, one a line',
    example: '.env.test',
  },
  edit: {
    label: 'Editable paths',
    hint: 'One glob a line; a leading ! excludes',
    example: 'src/**',
    wide: true,
  },
  protect: { label: 'Protected sections, by name', noun: 'section' },
  maxGrowth: { label: 'Growth limit', example: '4KB' },
  review: {
    hint: 'When the study waits for you',
    example: 'Default (the end)',
    choices: { end: 'At the end', keep: 'At each keep', candidate: 'Before each run' },
  },
  parallel: { hint: 'Proposals in flight at once', example: 'Belay picks' },
  setup: {
    label: 'Setup command',
    hint: 'Runs once, with a network; its result is reused',
    example: 'npm ci',
    main: true,
  },
  run: { label: 'Command' },
  'evaluators.run': {
    label: 'Command',
    hint: 'Prints metrics as METRIC ms=12.5, as ms: 12.5, or as a last line of JSON',
    example: 'node bench.js',
  },
  'checks.run': { label: 'Command', example: 'npm test' },
  'proposer.run': {
    main: true,
    label: 'Command',
    hint: 'Reads the brief at $BELAY_BRIEF, edits the checkout, and prints its hypothesis last',
    example: 'node propose.js',
  },
  timeout: { example: '60s' },
  evaluators: { noun: 'evaluator' },
  checks: { noun: 'check' },
  limits: { noun: 'limit' },
  'limits.min': { label: 'At least', example: 'A number, or baseline', main: true },
  'limits.max': { label: 'At most', example: 'A number, or baseline', main: true },
  metric: { main: true },
  'objective.metric': { either: 'One metric' },
  weights: {
    hint: 'The score is the sum of each metric times its weight',
    noun: 'weight',
    pair: ['Metric', 'Weight'],
    either: 'A weighted sum',
  },
  parameters: { noun: 'parameter', hint: 'A name is a dotted path in JSON or YAML, or a constant in source' },
  'parameters.name': { hint: '' },
  min: { main: true },
  max: { main: true },
  log: { label: 'Log scale' },
  choices: { hint: 'In place of min and max, one a line' },
  endpoint: { main: true },
  'program.text': {
    label: 'Program',
    hint: 'Markdown for the proposer: what to try, and what to leave alone',
  },
  candidates: { main: true },
  stall: { main: true },
  'stop.target': { label: 'Target score', main: true },
  time: { example: '8h', main: true },
  usd: { label: 'Dollars', hint: 'A cap on all model calls', main: true },
  evaluations: { main: true },
  readOnly: { label: 'Read-only paths', example: '~/data' },
  hosts: { hint: 'Hosts that commands may reach, one a line', example: 'api.example.com' },
  services: { noun: 'service' },
  env: { label: 'Environment', noun: 'variable' },
  gpu: { label: 'GPU' },
  memory: { example: '4GB' },
  'references.text': { label: 'Document' },
  references: { noun: 'reference' },
  task: { main: true },
  prompt: {
    label: 'Prompt file',
    hint: 'In the target: text, or a list of messages, with {{column}} for inputs',
    example: 'prompt.md',
  },
  'task.run': {
    label: 'Command',
    hint: 'Reads lines of {"id", "input"} and prints lines of {"id", "output"}; for cases, works on $BELAY_CASE',
    example: 'node classify.js',
  },
  'task.endpoint': {},
  'task.before': { label: 'Before each item', example: './create-project $BELAY_RUN_ID' },
  'task.after': { label: 'After each item', example: './delete-project $BELAY_RUN_ID' },
  skill: { label: 'Skill folder', main: true },
  maxTokens: { label: 'Output limit', hint: 'In tokens' },
  stages: { noun: 'stage' },
  'stages.name': { label: 'Stage name', example: 'outline' },
  'stages.run': { label: 'Command', example: 'make out/outline.md' },
  'stages.edit': { label: 'Its own files', example: 'prompts/outline.md', main: true },
  'stages.endpoint': {},
  needs: { main: true },
  outputs: { example: 'out/outline.md', main: true },
  scorers: { noun: 'scorer', main: true },
  'scorers.name': { label: 'Metric name', hint: 'By default, its kind', main: true },
  'scorers.run': {
    label: 'Command',
    hint: 'Reads lines of {"id", "input", "expected", "output"} and prints lines of {"id", "score", "feedback"}. For a case it gets $BELAY_CASE and $BELAY_EXPECTED, and may print METRIC name=value',
    example: 'node score.mjs',
  },
  'scorers.metrics': {
    hint: 'If it prints several in place of one score: their names, one a line',
    main: true,
  },
  'scorers.endpoint': {},
  'scorers.judge': { label: 'Judge for llm-rubric assertions' },
  'scorers.fields': { label: 'Fields to compare', hint: 'One a line; by default, all', main: true },
  field: { label: 'JSON field', example: 'answer.label' },
  extract: { example: 'Answer: (.*)' },
  value: { label: 'Compare with' },
  schema: { label: 'JSON Schema', example: '{"type": "object", "required": ["label"]}', main: true },
  tolerance: { example: '0', main: true },
  top: { label: 'First entries only', main: true },
  budget: { main: true },
  criteria: {
    label: 'Questions',
    hint: 'One a line; yes is the good answer',
    example: 'Is every claim in the input?',
    either: 'Yes/no',
  },
  failures: {
    label: 'Failure types',
    noun: 'failure type',
    pair: ['Name', 'What it looks like'],
    either: 'Failure types',
  },
  rubric: { label: 'Levels', noun: 'level', pair: ['1', 'What earns it'], either: 'Rubric' },
  pairwise: { label: 'What is better', example: 'It is easier to act on.', either: 'Pairwise' },
  'sandbox.output': { label: 'Output limit', example: '10MB' },
};

export function titled(key: string): string {
  const words = key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function wordsAt(path: Path): Omit<Wording, 'hint'> {
  const keys = path.filter((key) => typeof key === 'string');
  const key = keys.at(-1) ?? '';
  return { label: titled(key), ...(WORDS[keys.slice(-2).join('.')] ?? WORDS[key]) };
}

export function wordingOf({ path, shape }: Slot): Wording {
  return { hint: shape.description, ...wordsAt(path) };
}

/** A problem with its place in the form's own labels: "Evaluator 1 › Task › Model is missing." */
export function inFormWords({ path, message }: Problem): string {
  const labels = path.flatMap((key, at) => {
    if (typeof key === 'number') return [];
    const { label, noun } = wordsAt(path.slice(0, at + 1));
    const next = path[at + 1];
    return typeof next === 'number' ? `${noun ? titled(noun) : label} ${next + 1}` : label;
  });
  const dotted = toDotPath(path);
  const placed = message.startsWith(dotted) ? labels.join(' › ') + message.slice(dotted.length) : message;
  return placed.replace(/: give (text|a list)\.$/, '.');
}
