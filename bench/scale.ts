// Measures Probedeck on large fleets, beside the floor, kubectl and k9s: npm run bench -- --help
import { Command, Option } from 'commander';
import { provideBrowser } from '../scripts/browser';
import { runScript } from '../scripts/run-script';
import { withFleet } from './scale/fleet';
import { measure, PARTS, type Part, type Results } from './scale/measure';
import { report } from './scale/report';

const flags = new Command('npm run bench --')
  .option('--pods <count...>', 'the sizes of the fleets', ['5000', '50000'])
  .option('--labs <port...>', 'use these labs, already loaded, in place of new ones')
  .addOption(new Option('--parts <part...>', 'what to measure').choices(PARTS).default(PARTS))
  .option('--soak <seconds>', 'how long the soak lasts', '60')
  .parse()
  .opts<{ pods: string[]; labs?: string[]; parts: Part[]; soak: string }>();

function wholeNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new Error(`"${text}" is not a whole number above 0.`);
}

await runScript(async (signal) => {
  const fleets =
    flags.labs?.map((port) => ({ port: wholeNumber(port) })) ?? flags.pods.map((pods) => ({ pods: wholeNumber(pods) }));
  const soakSeconds = wholeNumber(flags.soak);
  const browser = await provideBrowser(signal);
  if (!browser) throw new Error('No browser was found; install Chromium, or set CHROMIUM_PATH.');
  const results: Results[] = [];
  for (const fleet of fleets) {
    results.push(await withFleet(fleet, signal, (lab) => measure(lab, { ...flags, soakSeconds, browser, signal })));
  }
  const { text, met } = report(results.sort((a, b) => a.pods - b.pods));
  console.log(text);
  return met ? 0 : 1;
});
