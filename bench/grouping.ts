// How the time to judge and group failing pods grows with their number: npm run bench:grouping
import { HTTP_PROBE } from '../fixtures/manifests';
import { crashing, TIMEOUT, unreadySince, type Scene } from '../fixtures/scenes';
import { assessAll, containersOf } from '../fixtures/triage';
import { incidentsOf } from '../lib/triage/incidents/incidents';
import { markdownTable } from './markdown-table';

const SMALL = 625;
const GROWTH = 8;
const RUNS = 3;

function failing(index: number, callee?: string): Scene {
  const app = { readinessProbe: HTTP_PROBE, env: callee && [{ name: 'URL', value: `http://${callee}:80` }] };
  return { name: `app${index}`, app, pods: [unreadySince(200 + (index % 60), TIMEOUT)] };
}

function down(index: number): Scene {
  return { name: `app${index}`, pods: [crashing(300)] };
}

/** Each pod is a workload of its own, which is the dearest case. */
const SHAPES: Record<string, (index: number) => Scene> = {
  'All begin together': (index) => failing(index),
  'All call one that is down': (index) => (index === 0 ? down(index) : failing(index, 'app0')),
  'Each ten call one that is down': (index) =>
    index % 10 === 0 ? down(index) : failing(index, `app${index - (index % 10)}`),
  'A tree of callers': (index) => (index === 0 ? down(index) : failing(index, `app${Math.floor((index - 1) / 2)}`)),
};

function measure(shape: (index: number) => Scene, pods: number): { milliseconds: number; incidents: number } {
  const containers = containersOf(Array.from({ length: pods }, (_, index) => shape(index)));
  const runs = Array.from({ length: RUNS }, () => {
    const began = performance.now();
    const { length: incidents } = incidentsOf(assessAll(containers));
    return { milliseconds: performance.now() - began, incidents };
  });
  return runs.reduce((best, run) => (run.milliseconds < best.milliseconds ? run : best));
}

const rows = Object.entries(SHAPES).map(([name, shape]) => {
  const [large, small] = [measure(shape, SMALL * GROWTH), measure(shape, SMALL)];
  return [
    name,
    large.incidents,
    ...[small, large].map(({ milliseconds }) => milliseconds.toFixed(0)),
    (large.milliseconds / small.milliseconds).toFixed(1),
  ];
});
console.log(
  markdownTable(
    ['Shape', 'Incidents', `ms for ${SMALL}`, `ms for ${SMALL * GROWTH}`, `Ratio (linear: ${GROWTH})`],
    rows,
  ),
);
