// How the time to read hostile text grows with its size. Linear work gives a ratio of about GROWTH, quadratic its square.
import { auditCommand, readEvent, readMetrics, WORDS } from '../fixtures/hostile-text';
import { maskProbes, maskText } from '../lib/model/masking/masking';
import { readMaskedLog } from '../lib/sources/masked-log';
import { readLog } from '../lib/triage/signatures/log';
import { markdownTable } from './markdown-table';

const SCREENING = 4000;
const SMALL = 16_000;
const GROWTH = 8;
const RUNS = 3;
/** Only the slowest texts are measured with care: a ratio of two tiny times is noise. */
const SUSPECTS = 3;

type Read = (text: string) => unknown;

function maskLog(text: string): unknown {
  const [source, replica] = [{ logTail: async () => ({ text, note: null }) }, { pod: { ref: {}, secrets: [] } }];
  return readMaskedLog(source as never, replica as never, 'current');
}

const READERS: [name: string, words: string[], read: Read][] = [
  ['Event messages', WORDS.event, (text) => readEvent(`Liveness probe failed: ${text}`)],
  ['Masking of text', WORDS.secret, maskText],
  ['Masking of commands', WORDS.secret, (text) => maskProbes({ liveness: { exec: { command: text.split('\t') } } })],
  ['Masking of logs', [...WORDS.log, '\u001b]', ';#'], maskLog],
  ['Signatures in logs', WORDS.log, readLog],
  ['Audit of commands', WORDS.command, auditCommand],
  ['Kubelet metrics', WORDS.metrics, readMetrics],
];

/** Of the processor, so that other work on the machine does not count. */
async function millisecondsFor(read: Read, text: string, runs: number): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) {
    const before = process.cpuUsage();
    await read(text);
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
  }
  return Math.min(...times);
}

/** One word, and then a long run of another. */
function textOf([lead, unit]: [string, string], size: number): string {
  return `${lead}${unit.repeat(size / unit.length)}!`;
}

async function measure([name, words, read]: (typeof READERS)[number]): Promise<string[]> {
  const tried: { shape: [string, string]; time: number }[] = [];
  for (const lead of words) {
    for (const unit of words)
      tried.push({ shape: [lead, unit], time: await millisecondsFor(read, textOf([lead, unit], SCREENING), 1) });
  }
  const suspects: { shape: [string, string]; small: number; large: number }[] = [];
  for (const { shape } of tried.sort((a, b) => b.time - a.time).slice(0, SUSPECTS)) {
    const small = await millisecondsFor(read, textOf(shape, SMALL), RUNS);
    suspects.push({ shape, small, large: await millisecondsFor(read, textOf(shape, SMALL * GROWTH), RUNS) });
  }
  const { shape, small, large } = suspects.reduce((worst, each) => (each.large > worst.large ? each : worst));
  return [
    name,
    String(tried.length),
    JSON.stringify(shape),
    small.toFixed(2),
    large.toFixed(2),
    (large / small).toFixed(1),
  ];
}

const rows: string[][] = [];
for (const reader of READERS) rows.push(await measure(reader));
const sizes = [SMALL, SMALL * GROWTH].map((size) => `ms for ${size / 1000} kB`);
console.log(markdownTable(['Reader', 'Texts', 'Slowest (lead, run)', ...sizes, `Ratio (linear: ${GROWTH})`], rows));
