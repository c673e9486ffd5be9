import { existsSync } from 'node:fs';
import { chmod, cp, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as esbuild from 'esbuild';
import { buildIsFresh, stampBuild } from './build-freshness';
import { EXTERNAL_PACKAGES } from './bundled-packages';
import { DIST, RECORDING, ROOT } from './paths';
import { runAttached } from './run-attached';

const NEXT = join(ROOT, 'node_modules', 'next', 'dist', 'bin', 'next');
const NEXT_OUTPUT = join(ROOT, '.next');
const HCL_GRAMMAR = join('node_modules', '@tree-sitter-grammars', 'tree-sitter-hcl');

// Bundled CommonJS packages call require() for Node's own modules, and an ES module has none.
const CLI_BANNER = `#!/usr/bin/env node
import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

async function copyWeb(target: string): Promise<void> {
  await cp(join(NEXT_OUTPUT, 'standalone'), target, {
    recursive: true,
    // Turbopack reaches external packages through links, which `npm pack` silently drops.
    dereference: true,
    // Next copies a developer's .env files along.
    filter: (path) => !basename(path).startsWith('.env'),
  });
  // Standalone output leaves these two to a CDN.
  await cp(join(NEXT_OUTPUT, 'static'), join(target, '.next', 'static'), { recursive: true });
  if (existsSync(join(ROOT, 'public'))) await cp(join(ROOT, 'public'), join(target, 'public'), { recursive: true });
  // The CLI has a server of its own.
  await rm(join(target, 'server.js'));
  // Next's copy of our package.json has a `files` list, which `npm pack` would apply to this folder.
  await writeFile(join(target, 'package.json'), '{ "private": true, "type": "module" }\n');
}

/** tree-sitter looks for its WebAssembly beside its own code, and the grammar is resolved as a package's file. */
async function copyHclParser(target: string): Promise<void> {
  await cp(join(ROOT, 'node_modules', 'web-tree-sitter', 'web-tree-sitter.wasm'), join(target, 'web-tree-sitter.wasm'));
  for (const name of ['tree-sitter-hcl.wasm', 'LICENSE']) {
    await cp(join(ROOT, HCL_GRAMMAR, name), join(target, HCL_GRAMMAR, name));
  }
}

async function bundleCli(target: string): Promise<void> {
  await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: ['cli/main.ts'],
    outdir: target,
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // A short command spends much of its time reading this. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    banner: { js: CLI_BANNER },
    external: EXTERNAL_PACKAGES,
  });
  await chmod(join(target, 'main.js'), 0o755);
}

/** Makes `dist`: the web server, the CLI that starts it, and the recording. */
export async function build(signal: AbortSignal): Promise<void> {
  const startedAt = new Date();
  const status = await runAttached(process.execPath, [NEXT, 'build'], { signal });
  if (status !== 0) throw new Error('The build failed. See the Next.js output above.');

  // Assembled elsewhere and moved, so that an interrupted build is not mistaken for a finished one.
  const staging = join(NEXT_OUTPUT, 'package');
  await rm(staging, { recursive: true, force: true });
  await copyWeb(join(staging, 'web'));
  await bundleCli(join(staging, 'cli'));
  await copyHclParser(join(staging, 'cli'));
  await cp(RECORDING, join(staging, 'recording.json'));
  await rm(DIST, { recursive: true, force: true });
  await rename(staging, DIST);
  stampBuild(ROOT, startedAt);
}

export async function buildIfStale(signal: AbortSignal): Promise<void> {
  if (buildIsFresh(ROOT)) return;
  console.log('Building Probedeck into dist.');
  await build(signal);
}
