import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { app, apply, workload } from '../support/manifests';
import { expect, expectAccessible, lab, openContainer, test } from './fixtures';

const NAMESPACE = 'slow-checks';
const POSTGRES = `cd "$(mktemp -d -p "$LAB_TLS")"
U="unshare --user --map-user=65534 --map-group=65534"
$U initdb -D data -U postgres -A trust --no-sync --wal-segsize=1 >/dev/null
exec $U postgres -D data -h $POD_IP -k '' -c shared_buffers=16MB -c dynamic_shared_memory_type=mmap`;
const hasPostgres = spawnSync('sh', ['-c', 'command -v initdb postgres pg_isready']).status === 0;

test.skip(!hasPostgres && !process.env.CI, 'This needs PostgreSQL on PATH.');
test.afterAll(() => lab.kubectl(['delete', 'namespace', NAMESPACE, '--wait=false', '--ignore-not-found']));

/** The timeout on offer, once it is twice the slowest run of a finished test. */
async function measuredTimeout(page: Page, result: RegExp): Promise<number> {
  const row = page.getByRole('listitem', { name: /^Test of / });
  await expect(row).toContainText('Too slow', { timeout: 90_000 });
  await expect(row).toContainText(result);
  const slowest = Number(/ in (?:[\d.]+ s to )?([\d.]+) s/.exec(await row.innerText())?.[1]);
  const seconds = Math.ceil(2 * slowest);
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText('Timeout too short · confirmed');
  await expect(verdict.getByRole('button', { name: `Raise timeout 1 s → ${seconds} s` })).toBeVisible();
  return seconds;
}

test('a slow command and a slow gRPC service are measured, and their timeouts outlive the server', async ({
  page,
  launch,
}, info) => {
  const database = app({
    command: ['bash', '-c', POSTGRES],
    env: { DELAY: '4' },
    ports: [{ containerPort: 5432 }],
    startupProbe: { tcpSocket: { port: 5432 }, periodSeconds: 1, failureThreshold: 120 },
    readinessProbe: {
      exec: { command: ['sh', '-c', 'sleep $(DELAY); pg_isready -U postgres -h $POD_IP'] },
      periodSeconds: 2,
    },
  });
  const rates = app({
    env: { PROTOCOL: 'grpc', DELAY_MS: '5200' },
    startupProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1, failureThreshold: 120 },
    readinessProbe: { grpc: { port: 8080 }, periodSeconds: 2 },
  });
  await apply(lab, NAMESPACE, [
    workload('Deployment', 'database', { containers: [database] }),
    workload('Deployment', 'rates', { containers: [rates] }),
  ]);
  const config = info.outputPath('config');
  writeFileSync(config, 'contexts: { lab: { protected: true } }');
  const flags = ['--kubeconfig', lab.kubeconfig(), '--config', config, '-n', NAMESPACE];
  const probedeck = await launch(flags);
  for (const name of ['database', 'rates'])
    await probedeck.container(NAMESPACE, name, { until: ({ verdict }) => verdict?.cause === 'timeout' });

  await openContainer(page, 'rates / app');
  await expect(page.getByRole('button', { name: /aise timeout 1 s → 3 s/ })).toBeVisible();
  await page.getByRole('button', { name: 'Test this probe' }).dblclick();
  await expect(page.getByRole('listitem', { name: /^Test of gRPC/ })).toContainText("the pod's loopback");

  await openContainer(page, 'database / app');
  await page.getByRole('button', { name: 'Test this probe' }).click();
  const question = page.getByRole('alertdialog', { name: "Run the probe's command?" });
  await expect(question).toContainText(/pg_isready.*The context "lab" is protected/);
  await expectAccessible(page);
  await question.getByRole('button', { name: 'Run command' }).click();
  // The output is not stored, so it is gone after the restart.
  await expect(page.getByRole('listitem', { name: /^Test of exec/ })).toContainText('accepting connections');

  const timeouts = async (): Promise<number[]> => {
    await openContainer(page, 'database / app');
    const ofDatabase = await measuredTimeout(page, /exit code 0 in .*API overhead/);
    await openContainer(page, 'rates / app');
    return [ofDatabase, await measuredTimeout(page, /SERVING in/)];
  };
  const measured = await timeouts();
  expect(measured[0]).toBeGreaterThanOrEqual(8);
  expect(measured[1]).toBeGreaterThanOrEqual(11);

  await probedeck.halt('SIGKILL');
  await probedeck.launch(flags);
  await page.goto(probedeck.url);
  expect(await timeouts()).toEqual(measured);
});
