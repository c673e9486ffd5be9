import { appendFileSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dump } from 'js-yaml';
import { openSource } from '@/fixtures/files';
import { tempTree } from '../../../../scripts/temp-tree';
import { Inventory } from '../../../inventory/inventory';

const STATES = { init: { terminated: { exitCode: 0 } }, app: { waiting: {} }, proxy: { running: {} } };

function pod(name, metadata = {}) {
  const specs = (...names) => names.map((name) => ({ name, image: 'app:1' }));
  const statuses = (...names) => names.map((name) => ({ name, state: STATES[name] }));
  return {
    metadata: { name, namespace: 'shop', uid: name, ...metadata },
    spec: { initContainers: specs('init'), containers: specs('app', 'proxy') },
    status: { initContainerStatuses: statuses('init'), containerStatuses: statuses('app', 'proxy') },
  };
}

const json = (kind, items) => `${JSON.stringify({ kind: `${kind}List`, apiVersion: 'v1', items }, null, 4)}\n`;
const yaml = (kind, items) => `---\n${dump({ apiVersion: 'v1', items, kind: `${kind}List` })}`;
const marker = (edge, container, name = 'web') =>
  `==== ${edge} logs for container ${container} of pod shop/${name} ====\n`;
const sections = (logs, name = 'web') =>
  Object.entries(logs)
    .map(([container, log]) => marker('START', container, name) + log + marker('END', container, name))
    .join('');

const folderOf = (list) => (logs) => ({
  [`shop/pods.${list.name}`]: list('Pod', [pod('web')]),
  'shop/web/logs.txt': logs,
});
const streamOf = (list) => (logs) => ({ dump: list('Node', []) + list('Pod', [pod('web')]) + logs });
const LAYOUTS = {
  'JSON folder': folderOf(json),
  'YAML folder': folderOf(yaml),
  'JSON stream': streamOf(json),
  'YAML stream': streamOf(yaml),
};

async function openPath(path) {
  const opened = await openSource(path);
  const log = (name, of = 'current') => {
    const record = [...opened.records.values()].find(({ type }) => type === 'pod');
    const status = record.statuses.find((status) => status.name === name);
    return opened.source.logTail({ pod: record, spec: { name }, status }, of);
  };
  return { ...opened, log, gaps: opened.source.status().gaps.filter(({ code }) => code === 'unreadable') };
}

const open = (files) => openPath(join(tempTree(files), 'dump' in files ? 'dump' : ''));

describe.each(Object.entries(LAYOUTS))('the logs of a %s', (_, layout) => {
  it('are previous ones too, unless the container is running', async () => {
    const { log, gaps } = await open(layout(sections({ init: 'done\n', app: 'no line break', proxy: '' })));
    expect(gaps).toEqual([]);
    expect(await log('init', 'previous')).toEqual({ text: 'done\n', note: null });
    for (const of of ['previous', 'current']) expect((await log('app', of)).text).toBe('no line break');
    expect(await log('proxy')).toEqual({ text: '', note: null });
    expect(await log('proxy', 'previous')).toEqual({ text: null, note: expect.stringContaining('running') });
  });

  it('are cut to their last 200 lines', async () => {
    const lines = Array.from({ length: 30_000 }, (_, index) => `${index} ${'é'.repeat(50)}\n`);
    const { log } = await open(layout(sections({ app: lines.join('') })));
    expect((await log('app')).text).toBe(lines.slice(-200).join(''));
  });

  it('may look like objects, or quote markers', async () => {
    const app = json('Pod', [pod('a')]) + sections({ app: 'own\n' }) + yaml('Pod', [pod('b')]) + sections({ x: '' });
    const { log, names, gaps } = await open(layout(sections({ app, proxy: '{\n' })));
    expect([names(), gaps, (await log('app')).text, (await log('proxy')).text]).toEqual([['web'], [], app, '{\n']);
  });

  it('are not what kubectl says when it gets none', async () => {
    const init = 'unable to retrieve container logs for containerd://1';
    const { log } = await open(layout(sections({ init, app: 'Request log error: the server rejected it\n' })));
    for (const name of ['init', 'app', 'proxy'])
      expect(await log(name)).toEqual({ text: null, note: expect.any(String) });
  });

  it.each(['utf8', 'utf16le'])('are read in %s, with a byte order mark and CRLF', async (encoding) => {
    const files = Object.entries(layout(sections({ init: 'a\n', app: 'é\nb' })));
    const encode = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, encoding);
    const { log } = await open(Object.fromEntries(files.map(([name, text]) => [name, encode(text)])));
    expect([(await log('init')).text, (await log('app')).text]).toEqual(['a\n', 'é\nb']);
  });

  it('say when they are truncated', async () => {
    const { log } = await open(layout(`${marker('START', 'app')}half`));
    expect(await log('app')).toEqual({ text: 'half', note: expect.stringContaining('truncated') });
  });
});

describe.each([json, yaml])('a stream in $name', (list) => {
  const first = list('Node', []) + list('Pod', [pod('web')]) + sections({ app: '10%\r20%\n---\nend' });
  const whole = first + list('Event', []) + list('Pod', [pod('db')]) + sections({ app: 'log\n' }, 'db');

  it('keeps the line numbers of the objects after a log', async () => {
    const { source, refs, gaps } = await open({ dump: `${whole}Cluster info dumped to standard output\n` });
    const { line } = source.locate(refs()[1], 'proxy', null);
    expect([gaps, line > first.split('\n').length]).toEqual([[], true]);
    expect(
      whole
        .split('\n')
        .slice(line - 1, line + 1)
        .join(),
    ).toMatch(/^[^a-z]*name"?: "?proxy/);
  });

  it.each(['app:1', 'START logs', '\nlog\n'])('is reported when it ends in %j', async (place) => {
    const { names, gaps } = await open({ dump: whole.slice(0, whole.lastIndexOf(place) + 3) });
    expect(names()).toContain('web');
    expect(gaps).toMatchObject([{ message: expect.stringContaining('truncated') }]);
    expect(gaps[0].line).toBeGreaterThanOrEqual(first.split('\n').length);
  });
});

describe('a dump', () => {
  it('finds a log before one that is too large to be read whole', async () => {
    const root = tempTree(LAYOUTS['JSON folder'](sections({ app: 'first\n' }) + marker('START', 'proxy')));
    const path = join(root, 'shop/web/logs.txt');
    truncateSync(path, 2 ** 29);
    appendFileSync(path, `\nlast\n${marker('END', 'proxy')}`);
    const { log } = await openPath(root);
    expect([(await log('app')).text, (await log('proxy')).text]).toEqual(['first\n', 'last\n']);
  });

  it.each(['../../outside', '..', 'web'])('reads no log outside its folder for a pod named %s', async (name) => {
    const logs = sections({ app: 'private\n' }, name);
    const root = tempTree({ 'in/shop/pods.json': json('Pod', [pod(name)]), 'outside/logs.txt': logs });
    writeFileSync(join(root, 'in/logs.txt'), logs);
    mkdirSync(join(root, 'in/shop/web'));
    symlinkSync(join(root, 'outside/logs.txt'), join(root, 'in/shop/web/logs.txt'));
    expect((await (await openPath(join(root, 'in'))).log('app')).text).toBeNull();
  });

  it('gives rows for the pods of owners that it leaves out', async () => {
    const owned = (apiVersion, kind, name) =>
      pod(`${name}-0`, { ownerReferences: [{ apiVersion, kind, name, uid: name, controller: true }] });
    const pods = [owned('apps/v1', 'StatefulSet', 'db'), owned('batch/v1', 'Job', 'once')];
    const inventory = new Inventory('key');
    for (const record of (await open({ dump: json('Pod', pods) })).records.values()) inventory.upsert(record);
    const rows = [...inventory.takeChanged()].flatMap((key) => inventory.containersOf(key));
    const labels = rows.map(({ workload: { ref }, spec }) => `${ref.kind} ${ref.name}/${spec.name}`);
    expect(labels).toEqual(expect.arrayContaining(['StatefulSet db/app', 'Job once/app']));
  });

  it.each(['lastHeartbeatTime', 'lastTransitionTime'])(
    "takes its time from a node's %s, not a deletion",
    async (key) => {
      const node = {
        metadata: { name: 'n' },
        status: { conditions: [{ type: 'Ready', status: 'True', [key]: '2026-01-02T00:00:00Z' }] },
      };
      const ending = pod('web', {
        creationTimestamp: '2026-01-01T00:00:00Z',
        deletionTimestamp: '2026-01-03T00:00:00Z',
      });
      const { source } = await open({ dump: json('Node', [node]) + json('Pod', [ending]) });
      expect(source.now()).toBe(Date.parse('2026-01-02T00:00:00Z'));
    },
  );
});
