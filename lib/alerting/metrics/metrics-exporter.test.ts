import { describe, expect, it, vi } from 'vitest';
import { storedChange } from '@/fixtures/changes';
import { ago, looping, REFUSED, TIMEOUT } from '@/fixtures/scenes';
import { internalsOf } from '@/fixtures/engine-internals';
import { ChangeStore } from '../../history/change-store';
import { FindingIndex } from '../../engine/indexes/finding-index';
import { AuditService } from '../../engine/services/audit-service';
import { MetricsExporter } from './metrics-exporter';

function scraperOf(...all) {
  const { signal } = new AbortController();
  const exporter = new MetricsExporter({ token: 't', connected: () => all, webhook: null, stopping: signal });
  return async () => {
    const lines = (await (await exporter.scrape()).text()).matchAll(/^probedeck_(.*) (\S+)$/gm);
    return Object.fromEntries([...lines].map(([, series, value]) => [series, Number(value)]));
  };
}

const namesIn = (series) => [...new Set(Object.keys(series).map((name) => name.replace(/\{.*/, '')))];
const TIMEOUTS = 'troubled_containers{context="prod",cause="timeout",trouble="restarting"}';

describe('a scrape', () => {
  it('counts verdicts for each context, and keeps the same series as they come and go', async () => {
    const [prod, test] = [internalsOf('prod'), internalsOf('a "test"')];
    const scrape = scraperOf(prod, test);
    const empty = await scrape();
    for (const name of ['a', 'b']) prod.show({ name, pods: [looping(TIMEOUT), looping(TIMEOUT)] });
    test.show({ pods: [{}] });
    const sick = await scrape();
    expect(sick).toMatchObject({
      [TIMEOUTS]: 2,
      'containers{context="prod"}': 2,
      'containers{context="a \\"test\\""}': 1,
    });
    expect(Object.keys(sick)).toEqual(Object.keys(empty));
    prod.show({ name: 'a', pods: [{}] });
    expect(await scrape()).toMatchObject({ [TIMEOUTS]: 1, 'containers{context="prod"}': 2 });
  });

  it('counts incidents, and the containers in them', async () => {
    const prod = internalsOf();
    const waiting = { reason: 'CreateContainerConfigError', message: 'secret "db" not found' };
    for (const name of ['a', 'b', 'c']) prod.show({ name, pods: [{ started: null, waiting }] });
    expect(await scraperOf(prod)()).toMatchObject({
      'incidents{context="prod",root="other"}': 1,
      'incident_containers{context="prod",root="other"}': 3,
      'incidents{context="prod",root="node"}': 0,
    });
  });

  it('counts the findings that the audit lists, and audits only what has changed', async () => {
    const prod = internalsOf();
    const scrape = scraperOf(prod);
    prod.show({ name: 'a', pods: [looping(REFUSED)] });
    prod.show({ name: 'b', pods: [{}] });
    await scrape();
    const glance = vi.spyOn(prod.auditor, 'peek');
    prod.show(
      { name: 'b', pods: [{}], app: { livenessProbe: undefined } },
      { annotations: { 'probedeck.io/silence.no-probes': 'Known' } },
    );
    const series = await scrape();
    expect(glance).toHaveBeenCalledOnce();

    const audit = new AuditService({
      source: { ...prod.source, locate: () => null },
      index: prod.index,
      findings: prod.index.keep(new FindingIndex(prod.auditor)),
    });
    const listed = {};
    for (const silenced of [false, true]) {
      for (const { rule, severity } of audit.findings({ canSee: () => true }, { silenced, offset: 0, limit: 99 })
        .findings) {
        const name = silenced
          ? `silenced_findings{context="prod",rule="${rule}"}`
          : `findings{context="prod",rule="${rule}",severity="${severity}"}`;
        listed[name] = (listed[name] ?? 0) + 1;
      }
    }
    expect(namesIn(listed)).toEqual(['findings', 'silenced_findings']);
    expect(
      Object.fromEntries(Object.entries(series).filter(([name, count]) => /findings/.test(name) && count)),
    ).toEqual(listed);
  });

  it("counts this cluster's changes, and none while the database cannot say", async () => {
    const prod = internalsOf();
    const other = { id: 'other', state: 'cured', cluster: { uid: 'other', address: 'other' } };
    new ChangeStore(prod.database).save(storedChange({}, { state: 'cured' }), storedChange({}, other));
    const scrape = scraperOf(prod);
    expect(await scrape()).toMatchObject({
      'changes{context="prod",state="cured"}': 1,
      'changes{context="prod",state="stalled"}': 0,
      'storage_problem{context="prod"}': 0,
    });
    vi.spyOn(prod.database, 'problem', 'get').mockReturnValue('It is damaged.');
    expect(await scrape()).toMatchObject({ 'storage_problem{context="prod"}': 1 });
    expect(namesIn(await scrape())).not.toContain('changes');
  });

  it('claims nothing of the cluster before the first sync, and says how old a stale view is', async () => {
    const prod = internalsOf();
    const scrape = scraperOf(prod);
    Object.assign(prod.status, { state: 'connecting', synced: false });
    expect(namesIn(await scrape())).toEqual(['cache_state', 'cache_synced', 'storage_problem', 'changes']);
    Object.assign(prod.status, { state: 'stale', synced: true, staleSince: ago(90), gaps: [{ code: 'forbidden' }] });
    expect(await scrape()).toMatchObject({
      'cache_state{context="prod",state="stale"}': 1,
      'cache_state{context="prod",state="live"}': 0,
      'cache_stale_seconds{context="prod"}': 90,
      'cache_gaps{context="prod",code="forbidden"}': 1,
    });
  });
});
