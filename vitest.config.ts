import { defaultExclude, defineConfig } from 'vitest/config';

/** These change the environment or mock a module, and the code under test remembers what it has found. */
const ALONE = ['workers/workspace/**/*.test.ts'];
const LIMITS = { testTimeout: 120_000, hookTimeout: 120_000, unstubEnvs: true };

export default defineConfig({
  test: {
    globalSetup: 'testing/setup.ts',
    // Most tests wait on processes of their own, so even two cores gain from three at once.
    maxWorkers: 3,
    projects: [
      {
        test: {
          ...LIMITS,
          name: 'shared',
          include: ['{apps,packages,workers,bench,e2e}/**/*.test.ts'],
          exclude: [...defaultExclude, ...ALONE],
          // Loading the modules anew for each file would take a tenth of the run.
          isolate: false,
        },
      },
      { test: { ...LIMITS, name: 'alone', include: ALONE } },
    ],
  },
});
