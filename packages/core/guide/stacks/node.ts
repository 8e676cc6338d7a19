import * as z from 'zod';
import { parseJson } from '../../json';
import { firstOf, pathsLike, type Repository } from '../repository';
import type { Recogniser, Stack } from './stack';

const Texts = z.record(z.string(), z.string()).catch({});
const Manifest = z.object({ scripts: Texts, dependencies: Texts, devDependencies: Texts });

/** By lock file, the first that is there. A package manager goes under HOME, where scripts find it too. */
const INSTALLS = {
  'pnpm-lock.yaml': 'npm install -g --prefix ~/.local pnpm && pnpm install --frozen-lockfile',
  '.yarnrc.yml': 'npm install -g --prefix ~/.local corepack && yarn install --immutable',
  'yarn.lock': 'npm install -g --prefix ~/.local yarn && yarn install --frozen-lockfile',
  'package-lock.json': 'npm ci',
};

function coverageOf(repository: Repository, test: string, tools: string[], own?: string): Stack['coverage'] {
  const [example] = pathsLike(
    repository,
    /\.(test|spec)\.[cm]?[jt]sx?$|^(test|tests|spec)\/[^/]+\.[cm]?[jt]s$/,
  );
  const [, folder = 'test/', ending = '.test.js'] =
    /^(.*\/|)[^/]*?((?:\.(?:test|spec))?\.\w+)$/.exec(example ?? '') ?? [];
  const reporting = tools.includes('jest')
    ? `${test} -- --coverage --coverageReporters=text`
    : tools.some((tool) => tool.startsWith('@vitest/coverage'))
      ? `${test} -- --coverage --coverage.reporter=text`
      : tools
          .filter((tool) => tool === 'c8' || tool === 'nyc')
          .map((tool) => `npx ${tool} --reporter=text ${test}`)[0];
  const run = own ?? reporting;
  return run ? { run, newTests: `${folder}more-*${ending}` } : undefined;
}

export const node: Recogniser = (repository) => {
  const manifest = Manifest.safeParse(parseJson(repository.text('package.json').trimStart())).data;
  if (!manifest) return null;
  const lock = firstOf(repository, ...Object.keys(INSTALLS)) as keyof typeof INSTALLS | undefined;
  const runner = lock === '.yarnrc.yml' ? 'yarn run' : 'npm run';
  const tools = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
  const scripts = Object.fromEntries(
    Object.entries(manifest.scripts)
      .filter(([name, body]) => /^[\w:.-]+$/.test(name) && !body.includes('no test specified'))
      .map(([name, body]) => [`${runner} ${name}`, body]),
  );
  const script = (...names: string[]): string | undefined =>
    names.map((name) => `${runner} ${name}`).find((command) => command in scripts);
  const [test, bench] = [script('test'), script('bench', 'benchmark', 'benchmarks', 'perf')];
  const isReadable = tools.includes('benchmark') || /vitest bench|hyperfine/.test(scripts[bench ?? ''] ?? '');
  const needsInstall = tools.length > 0 || lock !== undefined;
  return {
    name: 'Node',
    extensions: ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'tsx', 'vue', 'svelte', 'css'],
    setup: needsInstall ? (lock ? INSTALLS[lock] : 'npm install') : undefined,
    ...{ test, scripts },
    build: script('build'),
    bench: bench ? { run: bench, metric: isReadable ? 'ns_per_op' : 'wall_ms' } : undefined,
    coverage: test
      ? coverageOf(repository, test, tools, script('coverage', 'test:coverage', 'test:cov'))
      : undefined,
  };
};
