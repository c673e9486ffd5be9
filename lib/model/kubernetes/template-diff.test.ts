import { describe, expect, it } from 'vitest';
import { container, HTTP_PROBE, recordOf, workload } from '@/fixtures/manifests';
import { templateDifferences } from './template-diff';

const template = (...containers) => recordOf(workload('Deployment', 'web', { containers })).template;
const slower = { livenessProbe: { ...HTTP_PROBE, timeoutSeconds: 3 } };
const proxy = container({ name: 'proxy' });

describe('templateDifferences', () => {
  it.each([
    [{}, []],
    [{ image: 'web:2.0.0' }, ['image web:1.0.0 → web:2.0.0']],
    [{ resources: { limits: { cpu: '100m' } } }, ['CPU limit none → 100m']],
    [slower, ['liveness timeout 1 s → 3 s']],
    [{ ...slower, env: [{ name: 'A' }] }, ['liveness timeout 1 s → 3 s', 'env variable A added']],
  ])('describes %j', (fields, differences) => {
    expect(templateDifferences(template(container()), template(container(fields)))).toEqual(differences);
  });

  it('names a container that came or went', () => {
    const [one, two] = [template(container()), template(container(), proxy)];
    expect(templateDifferences(one, two)).toEqual(['a new container, proxy']);
    expect(templateDifferences(two, one)).toEqual(['the removal of container proxy']);
  });

  it("leaves out the ignored probes, but not another container's", () => {
    const next = template(container(slower), { ...proxy, ...slower });
    expect(templateDifferences(template(container(), proxy), next, { container: 'app', types: ['liveness'] })).toEqual([
      'liveness timeout 1 s → 3 s in proxy',
    ]);
  });

  it('shows that a secret changed, and neither value', () => {
    const withToken = (token) =>
      template(container({ livenessProbe: { httpGet: { port: 80, path: `/?token=${token}` } } }));
    expect(templateDifferences(withToken('old'), withToken('new'))).toEqual([
      'liveness GET /?token=[masked:liveness-1] on port 80 → GET /?token=[masked:liveness-2] on port 80',
    ]);
  });
});
