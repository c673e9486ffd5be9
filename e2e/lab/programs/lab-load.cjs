// Fills `cluster up --bare` with a fleet: lab-load PODS
// Each Deployment has 10 pods of two containers; every 20th is in a liveness-timeout loop, with events.
const fs = require('node:fs');
const https = require('node:https');

const config = fs.readFileSync(process.env.KUBECONFIG, 'utf8');
const [server, ca, token] = [/server: "(.*?)"/, /authority: (.*?)}/, /token: (\w+)/].map((re) => re.exec(config)?.[1]);
if (!server?.startsWith('https://127.0.0.1:')) throw new Error('KUBECONFIG is not the lab cluster');
const agent = new https.Agent({ keepAlive: true, ca: fs.readFileSync(ca) });
const ago = (seconds) => new Date(Date.now() - seconds * 1000).toISOString().replace(/\.\d+/, '');

function send(method, path, body) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'user-agent': 'lab-load' };
  return new Promise((resolve, reject) => {
    const request = https.request(server + path, { method, agent, headers }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      response.statusCode < 300 ? resolve(JSON.parse(text)) : reject(new Error(`${path}: ${text}`));
    });
    request.on('error', reject).end(JSON.stringify(body));
  });
}

const container = (name, port) => ({
  name,
  image: `lab.invalid/${name}:1`,
  ports: [{ name: `${name}-http`, containerPort: port }],
  env: Array.from({ length: 8 }, (_, i) => ({ name: `SETTING_${i}`, value: `value-of-setting-${i}` })),
  resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
  livenessProbe: { httpGet: { path: '/healthz', port }, initialDelaySeconds: 5 },
  readinessProbe: { httpGet: { path: '/ready', port }, periodSeconds: 5 },
});

function containerStatus({ name, image }, looping) {
  const lastState = { terminated: { exitCode: 143, reason: 'Error', startedAt: ago(60), finishedAt: ago(30) } };
  const running = {
    name,
    image,
    imageID: image,
    started: true,
    state: { running: { startedAt: ago(looping ? 20 : 7200) } },
  };
  return looping
    ? { ...running, ready: false, restartCount: 6, lastState }
    : { ...running, ready: true, restartCount: 0 };
}

async function workload(index) {
  const namespace = `team-${index % 50}`;
  const name = `service-${index}`;
  const labels = { app: name };
  const owned = (by) => [
    { apiVersion: 'apps/v1', kind: by.kind, name: by.metadata.name, uid: by.metadata.uid, controller: true },
  ];
  const template = { metadata: { labels }, spec: { containers: [container('app', 8080), container('proxy', 9090)] } };
  const spec = { replicas: 10, selector: { matchLabels: labels }, template };
  const [apps, core] = ['/apis/apps/v1', '/api/v1'].map((group) => `${group}/namespaces/${namespace}`);
  const deployment = await send('POST', `${apps}/deployments`, { metadata: { name, labels }, spec });
  const set = await send('POST', `${apps}/replicasets`, {
    metadata: { name: `${name}-5d4f8`, ownerReferences: owned(deployment) },
    spec,
  });
  const looping = index % 20 === 0;
  for (let replica = 0; replica < 10; replica++) {
    const pod = await send('POST', `${core}/pods`, {
      metadata: { name: `${set.metadata.name}-${replica}`, labels, ownerReferences: owned(set) },
      spec: { ...template.spec, nodeName: `node-${(index * 7 + replica * 13) % 500}` },
    });
    pod.status = {
      phase: 'Running',
      startTime: ago(7200),
      conditions: ['Initialized', 'PodScheduled', 'ContainersReady', 'Ready'].map((type, i) => ({
        type,
        status: looping && i > 1 ? 'False' : 'True',
        lastTransitionTime: ago(7190),
      })),
      containerStatuses: pod.spec.containers.map((c) => containerStatus(c, looping && c.name === 'app')),
    };
    await send('PUT', `${core}/pods/${pod.metadata.name}/status`, pod);
    if (!looping) continue;
    const involvedObject = {
      kind: 'Pod',
      namespace,
      name: pod.metadata.name,
      uid: pod.metadata.uid,
      fieldPath: 'spec.containers{app}',
    };
    for (const [reason, type, count, message] of [
      [
        'Unhealthy',
        'Warning',
        18,
        'Liveness probe failed: Get "http://198.18.0.2:8080/healthz": context deadline exceeded (Client.Timeout exceeded while awaiting headers)',
      ],
      ['Killing', 'Normal', 6, 'Container app failed liveness probe, will be restarted'],
    ]) {
      const metadata = { generateName: `${pod.metadata.name}.` };
      await send('POST', `${core}/events`, {
        metadata,
        involvedObject,
        reason,
        type,
        count,
        message,
        firstTimestamp: ago(600),
        lastTimestamp: ago(31),
      });
    }
  }
}

(async () => {
  const workloads = Math.ceil(Number(process.argv[2] ?? 5000) / 10);
  for (let i = 0; i < 50; i++) await send('POST', '/api/v1/namespaces', { metadata: { name: `team-${i}` } });
  let next = 0;
  await Promise.all(
    Array.from({ length: 16 }, async () => {
      while (next < workloads) await workload(next++);
    }),
  );
  console.log(`${workloads} Deployments, ${workloads * 10} pods`);
})();
