// Times `probedeck audit` against Checkov's probe checks, and at ten times the size: npm run bench:audit
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { DIST, ROOT } from '../scripts/paths';
import { runScript } from '../scripts/run-script';
import { markdownTable } from './markdown-table';

const MANIFESTS = join(ROOT, '..', 'shared', 'data', 'manifests');
const CHECKOV = process.env.CHECKOV || 'checkov';
const RUNS = 5;
const SCALE = 10;
const REQUIRED_SPEEDUP = 5;
const MAX_RUN_MS = 300_000;

interface Contender {
  name: string;
  command: [string, ...string[]];
  /** How much it looked at, so that a run that did nothing cannot win. */
  count(output: string): number;
  unit: string;
}

function probedeck(name: string, folder: string): Contender {
  return {
    name,
    command: [process.execPath, join(DIST, 'cli', 'main.js'), 'audit', '-o', 'json', '--fail-on', 'none', '-f', folder],
    count: (output) => (JSON.parse(output) as { containers: unknown[] }).containers.length,
    unit: 'containers',
  };
}

function checkov(folder: string): Contender {
  const flags = '--framework kubernetes --check CKV_K8S_8,CKV_K8S_9 --skip-download --soft-fail --compact -o json';
  return {
    name: 'Checkov',
    command: [CHECKOV, '-d', folder, ...flags.split(' ')],
    count(output) {
      const { passed, failed } = (JSON.parse(output) as { summary: { passed: number; failed: number } }).summary;
      return passed + failed;
    },
    unit: 'checks',
  };
}

function time({ command: [program, ...flags], count }: Contender, signal: AbortSignal): Promise<[number, number]> {
  // A bare environment, since a shell's own can slow either down. Checkov must not ask PyPI for its newest version.
  const { PATH, HOME, NODE_ENV } = process.env;
  const env = { PATH, HOME, NODE_ENV, CKV_SKIP_PACKAGE_UPDATE_CHECK: 'true' };
  const began = performance.now();
  return new Promise((resolve, reject) => {
    execFile(program, flags, { env, signal, timeout: MAX_RUN_MS, maxBuffer: 2 ** 30 }, (error, output) => {
      const seconds = (performance.now() - began) / 1000;
      if (error?.code === 'ENOENT') reject(new Error(`${program} was not found. Put it on PATH, or set CHECKOV.`));
      else if (error) reject(new Error(error.message));
      else resolve([seconds, count(output)]);
    });
  });
}

/** Each copy has its own namespaces, as a larger fleet would. */
async function multiply(folder: string): Promise<void> {
  for (const name of (await readdir(MANIFESTS)).filter((file) => file.endsWith('.yaml'))) {
    const text = await readFile(join(MANIFESTS, name), 'utf8');
    for (let copy = 0; copy < SCALE; copy++) {
      const moved = text
        .split(/^(?=---)/m)
        .map((document) =>
          /^ {2}namespace: /m.test(document)
            ? document.replace(/^ {2}namespace: ["']?/m, `$&n${copy}-`)
            : document.replace(/^metadata:\n(?= {2}\S)/m, `$&  namespace: n${copy}\n`),
        );
      await mkdir(join(folder, String(copy)), { recursive: true });
      await writeFile(join(folder, String(copy), name), moved.join(''));
    }
  }
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

await runScript(async (signal) => {
  if (!existsSync(MANIFESTS)) throw new Error('../shared/data/manifests is not beside this repository.');
  const large = await mkdtemp(join(tmpdir(), 'probedeck-bench-'));
  try {
    await multiply(large);
    const contenders = [
      checkov(MANIFESTS),
      probedeck('Probedeck', MANIFESTS),
      probedeck(`Probedeck, ${SCALE} × the size`, large),
    ];
    const results = contenders.map((contender) => ({ ...contender, seconds: [] as number[], seen: 0 }));
    // In turns, so that whatever else the machine does falls on all alike.
    for (let run = 0; run < RUNS; run++) {
      for (const result of results) {
        const [seconds, seen] = await time(result, signal);
        result.seconds.push(seconds);
        result.seen = seen;
      }
    }
    const rows = results.map(({ name, seconds, seen, unit }) => [
      name,
      `${seen} ${unit}`,
      ...[median(seconds), Math.min(...seconds), Math.max(...seconds)].map((value) => `${value.toFixed(2)} s`),
    ]);
    const [theirs = NaN, ours = NaN, scaled = NaN] = results.map(({ seconds }) => median(seconds));
    console.log(
      `${RUNS} runs each on ${availableParallelism()} cores, at a load average of ${loadavg()[0]?.toFixed(1)}.\n`,
    );
    console.log(markdownTable(['Tool', 'Looked at', 'Median', 'Fastest', 'Slowest'], rows));
    console.log(`\nProbedeck is ${(theirs / ours).toFixed(1)} times as fast as Checkov.`);
    console.log(`${SCALE} times the size takes it ${(scaled / ours).toFixed(1)} times as long.`);
    if (theirs / ours >= REQUIRED_SPEEDUP && scaled / ours <= SCALE) return 0;
    throw new Error(`It must be ${REQUIRED_SPEEDUP} times as fast, and no worse than linear.`);
  } finally {
    await rm(large, { recursive: true });
  }
});
