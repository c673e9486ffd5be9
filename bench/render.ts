// Times `probedeck audit` on 100 charts and on 100 overlays, against the programs run one after another:
// npm run bench:render
import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { fetchTool } from '../lab/lab';
import { DIST } from '../scripts/paths';
import { runScript } from '../scripts/run-script';
import { markdownTable } from './markdown-table';

const COUNT = 100;
const RUNS = 3;
const MAX_RATIO = 1.5;
const NAMES = Array.from({ length: COUNT }, (_, index) => `app-${index}`);

type Run = (program: string, ...args: string[]) => Promise<string>;

/** Each is what "helm create" makes. The overlays patch one base, which is a chart's output. */
async function generate(folder: string, run: Run): Promise<void> {
  const write = async (name: string, text: string): Promise<void> => {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  };
  await mkdir(join(folder, 'charts'));
  for (const name of NAMES) await run('helm', 'create', `charts/${name}`);
  await write('overlays/base/app.yaml', await run('helm', 'template', '--skip-tests', 'app', `charts/${NAMES[0]}`));
  await write('overlays/base/kustomization.yaml', 'resources: [app.yaml]');
  for (const [index, name] of NAMES.entries()) {
    const path = '/spec/template/spec/containers/0/livenessProbe/timeoutSeconds';
    const patches = [{ target: { kind: 'Deployment' }, path: 'timeout.yaml' }];
    await write(`overlays/${name}/timeout.yaml`, JSON.stringify([{ op: 'add', path, value: 1 + (index % 9) }]));
    await write(
      `overlays/${name}/kustomization.yaml`,
      JSON.stringify({ namespace: name, resources: ['../base'], patches }),
    );
  }
}

async function secondsFor(work: () => Promise<void>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** In turns, so that whatever else the machine does falls on both alike. */
async function compare(kind: string, program: string, command: string, run: Run): Promise<[number, number]> {
  const byHand = async (): Promise<void> => {
    for (const name of NAMES) await run(program, command, `${kind}/${name}`);
  };
  const audit = async (): Promise<void> => {
    const flags = ['-o', 'json', '--fail-on', 'none', '-f', kind];
    const output = await run(process.execPath, join(DIST, 'cli', 'main.js'), 'audit', ...flags);
    const { length } = (JSON.parse(output) as { containers: unknown[] }).containers;
    if (length !== COUNT) throw new Error(`It audited ${length} containers in ${COUNT} ${kind}.`);
  };
  const [theirs, ours]: [number[], number[]] = [[], []];
  for (let turn = 0; turn < RUNS; turn++) {
    theirs.push(await secondsFor(byHand));
    ours.push(await secondsFor(audit));
  }
  return [median(theirs), median(ours)];
}

await runScript(async (signal) => {
  const tools = [await fetchTool('helm 4'), await fetchTool('kustomize')];
  const folder = await mkdtemp(join(tmpdir(), 'probedeck-bench-'));
  const env = { PATH: tools.map(dirname).join(delimiter), HOME: folder, NODE_ENV: process.env.NODE_ENV };
  const run: Run = async (program, ...args) =>
    (await promisify(execFile)(program, args, { cwd: folder, env, signal, maxBuffer: 2 ** 30 })).stdout;
  try {
    await generate(folder, run);
    const results = Object.entries({
      charts: await compare('charts', 'helm', 'template', run),
      overlays: await compare('overlays', 'kustomize', 'build', run),
    });
    const rows = results.map(([kind, [theirs, ours]]) => [
      `${COUNT} ${kind}`,
      `${theirs.toFixed(2)} s`,
      `${ours.toFixed(2)} s`,
      (ours / theirs).toFixed(2),
    ]);
    console.log(
      `Median of ${RUNS} on ${availableParallelism()} cores, at a load average of ${loadavg()[0]?.toFixed(1)}.\n`,
    );
    console.log(markdownTable(['Input', 'By hand', 'probedeck audit', 'Ratio'], rows));
    if (results.every(([, [theirs, ours]]) => ours / theirs <= MAX_RATIO)) return 0;
    throw new Error(`It must take at most ${MAX_RATIO} times as long.`);
  } finally {
    await rm(folder, { recursive: true });
  }
});
