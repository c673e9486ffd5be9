import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CLUSTER, storedChange } from '@/fixtures/changes';
import { crashing, DAY, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { startReceiver } from '@/fixtures/webhook';
import { fakeLog, internalsOf } from '@/fixtures/engine-internals';
import { tempTree } from '@/scripts/temp-tree';
import { onTestFinished } from '@/scripts/test-cleanup';
import { BatchStore } from '../../history/batch-store';
import { ChangeStore } from '../../history/change-store';
import { openDatabase } from '../../history/database';
import { FORGET_MS, GROUP_WAIT_MS, MESSAGE_SPACING_MS, VERDICT_WAIT_MS } from './trouble-alerts';
import { Webhook } from './webhook';

const LOOP = { pods: [looping(TIMEOUT)] };
const ELSEWHERE = { namespace: 'payroll' };
const [{ target: WEB }] = storedChange().steps;

/** Servers that share one data folder, one receiver and one clock. */
async function setUp(namespaces = ['shop']) {
  const [folder, { url, texts, stop }] = [tempTree(), await startReceiver()];
  onTestFinished(stop);
  let now = NOW;
  function server(context = 'prod') {
    const internals = internalsOf(context, openDatabase(folder));
    onTestFinished(() => internals.database.close());
    const origin = 'https://probedeck.example.com';
    const webhook = new Webhook({ ...internals, url, namespaces, origin, log: fakeLog(), now: () => now });
    /** Has a round after each wait, and resolves to the messages that came of them. */
    async function after(...waits) {
      for (const wait of waits) {
        now += wait;
        webhook.collect();
        while (webhook.counts().queued) await webhook.deliver();
      }
      return texts.splice(0);
    }
    return { ...internals, store: new ChangeStore(internals.database), after };
  }
  return { server, folder };
}

describe('a loop', () => {
  it('is told once, with its verdict and link, whatever servers come and go', async () => {
    const { server } = await setUp();
    const [first, second, restarted] = [server(), server('other name'), server()];
    for (const { show } of [first, second, restarted]) show(LOOP);
    expect(await second.after(0)).toEqual([]);
    const [text, ...more] = await first.after(0, GROUP_WAIT_MS);
    expect(text).toMatch(/^\*Restart loop\* in `shop\/web\/app` on `prod`: Timeout too short \(\w+\)\n/);
    expect(text).toContain('Suggested: Raise timeout');
    expect(text).toMatch(/<https:\/\/probedeck.example.com\/containers\/test-\w+\?context=prod\|/);
    expect([
      ...more,
      ...(await second.after(GROUP_WAIT_MS)),
      ...(await restarted.after(10 * FORGET_MS, GROUP_WAIT_MS)),
    ]).toEqual([]);
  });

  it('is new again only after half an hour without trouble, which an outage is not', async () => {
    const { show, after, status } = (await setUp()).server();
    const recur = async (quietMs) => {
      show({ pods: [{}] });
      await after(quietMs);
      status.state = 'live';
      show(LOOP);
      return after(MESSAGE_SPACING_MS, GROUP_WAIT_MS, MESSAGE_SPACING_MS);
    };
    expect(await recur(0)).toHaveLength(1);
    expect(await recur(FORGET_MS - 1)).toHaveLength(0);
    status.state = 'stale';
    expect(await recur(2 * FORGET_MS)).toHaveLength(0);
    expect(await recur(FORGET_MS + 1)).toHaveLength(1);
  });

  it('is not one restart, two that are days apart, or one in a namespace that is not named', async () => {
    const { show, after, index } = (await setUp()).server();
    show({ name: 'once', pods: [{ started: 20, restarts: 1, ended: { at: 30, lived: 5, exitCode: 1 } }] });
    show({ name: 'rare', pods: [{ started: 20, restarts: 2, ended: { at: 30, lived: 80_000, exitCode: 1 } }] });
    show(LOOP, ELSEWHERE);
    expect(index.troubled()).toHaveLength(3);
    expect(await after(0, VERDICT_WAIT_MS)).toEqual([]);
  });

  it('waits a minute for a better verdict than "unknown"', async () => {
    const { show, after } = (await setUp(['*'])).server();
    const silent = { pods: [{ started: null, restarts: 4, ended: { at: 10, lived: 500, exitCode: 137 } }] };
    for (const name of ['explained', 'silent']) show({ ...silent, name }, ELSEWHERE);
    expect(await after(0, GROUP_WAIT_MS)).toEqual([]);
    show({ ...LOOP, name: 'explained' }, ELSEWHERE);
    expect(await after(1)).toEqual([expect.stringMatching(/payroll\/explained.*Timeout too short/)]);
    expect(await after(VERDICT_WAIT_MS)).toEqual([expect.stringMatching(/payroll\/silent.*Unknown cause/)]);
  });

  it('shares a message with all that began with it, and those that follow share one a minute', async () => {
    const { show, after } = (await setUp()).server();
    for (let index = 0; index < 200; index++) show({ ...LOOP, name: `web${index}` });
    const [text, ...more] = await after(0, GROUP_WAIT_MS);
    expect(text).toMatch(/^\*200 restart loops\* on `prod`: Timeout too short \(200\)\n(• `.*\n){10}• and 190 more\n/);
    for (const name of ['late', 'later']) {
      show({ ...LOOP, name });
      more.push(...(await after(0, GROUP_WAIT_MS)));
    }
    expect(more).toEqual([]);
    expect(await after(MESSAGE_SPACING_MS)).toEqual([expect.stringContaining('*2 restart loops*')]);
  });

  it('is told as part of its incident, once, and with nothing of a namespace that is not named', async () => {
    const { show, after, index } = (await setUp()).server();
    const calling = (name, host, since = 280) => ({
      name,
      app: { env: [{ name: 'DB_HOST', value: host }] },
      pods: [{ ...looping(TIMEOUT, { since }), created: DAY, readyChanged: since - 20 }],
    });
    const round = async (...waits) => (await index.reassessAll(new AbortController().signal), after(...waits));
    show({ name: 'postgres', pods: [crashing()] });
    show({ name: 'salaries', pods: [crashing(1500)] }, ELSEWHERE);
    show(calling('cart', 'postgres'));
    const [text, ...more] = await round(0, GROUP_WAIT_MS);
    expect(text).toMatch(/^\*Incident\* on `prod`\n```\nDeployment postgres is restarting[^]*Restarts are not helping/);
    expect(text).toMatch(/• `shop\/postgres\/app`.*\n• `shop\/cart\/app`/);

    show(calling('late', 'postgres'));
    expect([...more, ...(await round(MESSAGE_SPACING_MS, GROUP_WAIT_MS))]).toEqual([]);

    show(calling('payslips', 'salaries.payroll', 1480));
    expect(await round(MESSAGE_SPACING_MS, GROUP_WAIT_MS)).toEqual([expect.not.stringMatching(/salaries|payroll/)]);
  });

  it('is not told by a server whose database is damaged, which fails at nothing for it', async () => {
    const { server, folder } = await setUp();
    writeFileSync(join(folder, 'probedeck.sqlite'), 'junk'.repeat(1000));
    const { show, after } = server();
    show(LOOP);
    expect(await after(0, GROUP_WAIT_MS)).toEqual([]);
  });
});

describe('a change', () => {
  it('is told once in each state that it ends in, by whichever server, and none from before the webhook', async () => {
    const { server } = await setUp();
    const [first, second] = [server(), server()];
    first.store.save(storedChange({}, { id: 'old', state: 'cured' }));
    const told = [await first.after(0)];
    first.store.save(storedChange({ workload: { ...WEB, ...ELSEWHERE } }, { id: 'other', state: 'cured' }));
    for (const state of ['watching', 'not-cured', 'watching', 'not-cured', 'cured', 'undone']) {
      first.store.save(storedChange({}, { state, detail: 'So it went.' }));
      told.push(await second.after(0), await first.after(0), await server().after(0));
    }
    first.store.save(storedChange({}, { id: 'undo', state: 'settled', undoes: 'change-1' }));
    told.push(await first.after(0));
    expect(told.flat().map((text) => text.split('\n')[0])).toEqual(
      ['not cured', 'cured', 'undone'].map(
        (state) => `*Change ${state}*: \`Deployment shop/web\`, made by \`ada\` on \`prod\``,
      ),
    );
    expect(told.flat()[0]).toContain('Liveness timeout 1 s → 5 s\nSo it went.');
  });

  it('is told without its detail if it reaches other namespaces too', async () => {
    const { store, after } = (await setUp()).server();
    await after(0);
    const shared = { state: 'stalled', alsoReaches: ['payroll'], detail: 'Pod payroll-0 waits.' };
    store.save(storedChange({ target: { ...WEB, namespace: '' } }, shared));
    expect(await after(0)).toEqual([expect.not.stringContaining('payroll')]);
  });

  it('shares a message with many that end together', async () => {
    const { store, after } = (await setUp()).server();
    await after(0);
    store.save(...['a', 'b', 'c', 'd'].map((id) => storedChange({}, { id, state: 'reverted' })));
    expect(await after(0)).toEqual([expect.stringMatching(/^\*4 changes\* on `prod`\n• \*Change reverted\*/)]);
  });

  it('keeps text from the cluster as text, masked and short', async () => {
    const { store, after } = (await setUp()).server('a&b|c>');
    await after(0);
    const liveness = { httpGet: { port: 80, httpHeaders: [{ name: 'X-Key', value: 'hunter2hunter2' }] } };
    const detail = `\`\`\`\n<!channel> @here <https://a.invalid|b> \u202e hunter2hunter2 password=opensesame more=${'x'.repeat(9000)}`;
    store.save(storedChange({ after: { liveness } }, { state: 'failed', actor: '` *<@U1>* `', detail }));
    const [text] = await after(0);
    expect(text).toContain("made by `' *&lt;@\u2060U1&gt;* '` on `a&amp;b|c&gt;`");
    expect(text).toContain(
      "\n''' &lt;!channel&gt; @\u2060here &lt;https:\u2060//a.invalid|b&gt; \ufffd [masked] password=[masked] more=xxx",
    );
    expect(text).toMatch(/^[^<>]*<[^<>|]*\?context=a%26b%7Cc%3E\|Open in Probedeck>$/);
    expect(text).not.toContain('hunter2');
    expect(text.length).toBeLessThan(1000);
  });

  it('is only counted when it is part of a batch, and only in the named namespaces', async () => {
    const { store, after, database } = (await setUp()).server();
    await after(0);
    const batch = { id: 'b', cluster: CLUSTER, actor: 'ada', createdAt: NOW, title: 'payroll', detail: 'payroll' };
    const move = (state, stateOf, items = [{ excused: false }]) => {
      new BatchStore(database).add({
        ...batch,
        state,
        testRoutes: [],
        atOnce: 3,
        items,
        skipped: [],
        undoActor: null,
        identity: null,
        idempotency: null,
      });
      const stepOf = (item) => (item < 10 ? { target: { ...WEB, ...ELSEWHERE } } : {});
      const changeOf = (item) => ({ id: `c${item}`, state: stateOf(item), batch: { id: 'b', item } });
      store.save(...Array.from({ length: 100 }, (_, item) => storedChange(stepOf(item), changeOf(item))));
      return after(0, 0);
    };
    expect(await move('running', () => 'settled')).toEqual([]);
    expect(await move('halted', (item) => (item === 99 ? 'not-cured' : 'settled'))).toEqual([
      '*Batch halted*, made by `ada` on `prod`\nChanges: 1 not cured and 89 settled\n<https://probedeck.example.com/batches/b?context=prod|Open in Probedeck>',
    ]);
    const twoWorse = (item) => (item >= 98 ? 'not-cured' : 'settled');
    expect(await move('halted', twoWorse)).toEqual([]);
    expect(await move('running', twoWorse, [{ excused: true }])).toEqual([]);
    expect(await move('halted', twoWorse, [{ excused: true }])).toEqual([expect.stringContaining('2 not cured')]);
    expect(await move('done', (item) => (item === 99 ? 'watching' : 'settled'))).toEqual([]);
    expect(await move('done', () => 'settled')).toEqual([expect.stringContaining('Changes: 90 settled')]);
  });
});
