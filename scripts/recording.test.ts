import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { RECORDING } from './paths';
import { serializeRecording, showsEveryLoop, type Dump } from './recording';

function bundledRecording(): Dump {
  return JSON.parse(readFileSync(RECORDING, 'utf8')) as Dump;
}

describe('showsEveryLoop', () => {
  it('holds for the bundled recording', () => {
    expect(showsEveryLoop(bundledRecording())).toBe(true);
  });

  it('waits for the restarts of the slowest loop', () => {
    const items = bundledRecording().items.map((item) =>
      item.metadata.labels?.app === 'catalog'
        ? { ...item, status: { containerStatuses: [{ restartCount: 1 }] } }
        : item,
    );
    expect(showsEveryLoop({ items })).toBe(false);
  });
});

describe('serializeRecording', () => {
  it("drops bookkeeping and the lab's folder, and keeps the rest", () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{}', note: 'see /scratch/lab-1/log' };
    const pod = { kind: 'Pod', metadata: { labels: { app: 'cart' }, annotations, managedFields: [{}] } };
    expect(serializeRecording({ items: [pod] }, '/scratch/lab-1')).toBe(
      '{"items":[{"kind":"Pod","metadata":{"labels":{"app":"cart"},"annotations":{"note":"see /lab/log"}}}]}\n',
    );
  });
});
