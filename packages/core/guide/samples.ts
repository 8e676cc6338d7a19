import type { TemplateName } from './templates';

/** A sentence that leads to each of the common templates, and what a person must bring to it. */
export const SAMPLE_GOALS: { template: TemplateName; goal: string; needs: string }[] = [
  { template: 'latency', goal: 'Make it faster', needs: 'a benchmark, or a model to write one' },
  { template: 'test-time', goal: 'The tests take too long', needs: 'a test suite' },
  { template: 'coverage', goal: 'Make the tests cover more', needs: 'a test suite' },
  { template: 'bundle-size', goal: 'Make the bundle smaller', needs: 'a build' },
  {
    template: 'tuning',
    goal: 'Tune the settings',
    needs: 'a settings file, and a command that prints a metric',
  },
  { template: 'search', goal: 'Improve the search results', needs: 'queries with their right results' },
  { template: 'prompt', goal: 'Improve the prompt', needs: 'examples and a model' },
  { template: 'skill', goal: "Improve the agent's skill", needs: 'a folder of cases, an agent and a scorer' },
  { template: 'training', goal: 'Lower the validation loss', needs: 'a training script that prints it' },
];
