import { describe, expect, it } from 'vitest';
import { rebase } from '@/components/editor/merge/rebase';
import { app } from '../support/manifests';
import { idle, refusal, useNamespace, useProbedeck } from './fixtures';

const namespace = useNamespace('placeholders');
const probedeck = useProbedeck(['-n', namespace.name]);

const AUTHORIZATION = { name: 'Authorization', value: 'Bearer walrus-0815' };
const API_KEY = { name: 'X-Api-Key', value: 'quince-2342' };
const ACCEPT = { name: 'Accept', value: 'text/plain' };

async function detailOf(name, until?) {
  const { id } = await probedeck.container(namespace.name, name, { until });
  return (await probedeck.api(`containers/${id}`)).body;
}

async function headersOf(name) {
  const { spec } = await namespace.read(`deployment/${name}`);
  return spec.template.spec.containers[0].livenessProbe.httpGet.httpHeaders;
}

/** I add a header, while kubectl inserts a secret before the one that I was shown. */
async function editAtOnce(name) {
  const livenessProbe = { httpGet: { port: 8080, httpHeaders: [AUTHORIZATION] } };
  await namespace.apply(idle(name, { containers: [app({ livenessProbe })] }));
  const base = await detailOf(name);
  const mine = structuredClone(base.probes.liveness);
  mine.httpGet.httpHeaders.push(ACCEPT);
  const path = '/spec/template/spec/containers/0/livenessProbe/httpGet/httpHeaders/0';
  const patch = JSON.stringify([{ op: 'add', path, value: API_KEY }]);
  await namespace.kubectl('patch', `deployment/${name}`, '--type=json', '-p', patch);
  return { base, mine, theirs: await detailOf(name, ({ revision }) => revision !== base.revision) };
}

describe("a placeholder that someone else's edit has renumbered", () => {
  it('keeps its own secret through a merge, whose summary names the header', async () => {
    const { base, mine, theirs } = await editAtOnce('merged');
    expect(JSON.stringify(theirs)).not.toMatch(/walrus|quince/);
    const liveness = rebase('liveness', base, mine, theirs, () => expect.unreachable());
    const request = { containerId: base.id, baseRevision: theirs.revision, probes: { liveness } };
    expect((await probedeck.api('changes', request)).body.summary).toBe('Liveness header Accept added');
    expect(await headersOf('merged')).toEqual([API_KEY, AUTHORIZATION, ACCEPT]);
  });

  it('is refused in a change, an export and a batch, with its revision or with none', async () => {
    const { base, mine } = await editAtOnce('stale');
    const probes = { liveness: mine };
    for (const path of ['changes', 'changes/export']) {
      for (const baseRevision of [base.revision, undefined]) {
        const reply = await probedeck.api(path, { containerId: base.id, probes, baseRevision });
        expect(reply).toMatchObject(refusal(409, 'conflict'));
      }
    }
    const batch = { containerIds: [base.id], action: { type: 'set', probes }, dryRun: true };
    expect((await probedeck.api('batches', batch)).body).toMatchObject({
      items: [],
      skipped: [{ reason: expect.stringContaining('may refer to another value') }],
    });
    expect(await headersOf('stale')).toEqual([API_KEY, AUTHORIZATION]);
  });
});
