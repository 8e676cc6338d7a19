// Builds each part of dist/ whose sources have changed. Name parts to build only those.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

type Part = { name: string; sources: string[]; output: string; build(): Promise<void> | void };

const IMAGE_OPTIMISER = /node_modules\/(@img|sharp)$/;
const NOT_A_SOURCE = /^\.next$|^next-env\.d\.ts$|\.test\.ts$/;

function filesIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => (NOT_A_SOURCE.test(name) ? [] : filesIn(join(path, name))));
}

function fingerprint(sources: string[]): string {
  const hash = createHash('sha256');
  for (const file of ['package-lock.json', 'scripts/build.ts', ...sources].flatMap(filesIn)) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

function tool(args: string[], env: Record<string, string>): void {
  execFileSync(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
}

const PARTS: Part[] = [
  {
    name: 'database client',
    sources: ['prisma/schema'],
    output: 'packages/store/generated',
    // Generating needs no schema engine; naming one keeps Prisma from downloading it.
    build: () =>
      tool(['node_modules/prisma/build/index.js', 'generate'], {
        PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
        CHECKPOINT_DISABLE: '1',
      }),
  },
  {
    name: 'command',
    sources: ['apps/cli', 'apps/web/api', 'workers', 'packages', 'package.json'],
    output: 'dist/cli',
    async build() {
      const { build } = await import('esbuild');
      await build({
        entryPoints: { belay: 'apps/cli/main.ts', keeper: 'apps/cli/services/keeper.ts' },
        outdir: 'dist/cli',
        bundle: true,
        splitting: true,
        // V8 keeps the source in memory, at two bytes a character if a comment has one that is not ASCII.
        minifyWhitespace: true,
        lineLimit: 200,
        format: 'esm',
        platform: 'node',
        target: 'node20',
        external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
        // The CommonJS libraries in the bundle call require.
        banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
      });
    },
  },
  {
    name: 'dashboard',
    sources: ['apps/web', 'packages', 'public'],
    output: 'dist/web',
    build() {
      tool(['node_modules/next/dist/bin/next', 'build', 'apps/web'], {
        NEXT_TELEMETRY_DISABLED: '1',
        NODE_ENV: 'production',
      });
      // Turbopack reaches external packages through symlinks, which `npm pack` would drop.
      cpSync('apps/web/.next/standalone', 'dist/web', {
        recursive: true,
        dereference: true,
        filter: (path) => !IMAGE_OPTIMISER.test(path),
      });
      cpSync('apps/web/.next/static', 'dist/web/apps/web/.next/static', { recursive: true });
      cpSync('public', 'dist/web/apps/web/public', { recursive: true });
      // npm would apply this copy's `files` list when it packs dist/.
      writeFileSync('dist/web/package.json', '{}\n');
    },
  },
];

const wanted = process.argv.slice(2);
for (const { name, sources, output, build } of PARTS) {
  if (wanted.length > 0 && name !== 'database client' && !wanted.includes(name)) continue;
  const stamp = join(output, '.built');
  const current = fingerprint(sources);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === current) continue;
  console.error(`Building the ${name}…`);
  rmSync(output, { recursive: true, force: true });
  await build();
  mkdirSync(output, { recursive: true });
  writeFileSync(stamp, current);
}
