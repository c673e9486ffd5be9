import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { checkResource, groupResource, healing, migModule, readFolder } from '../../../fixtures/health-checks';
import { describeCall } from '../../model/health-check/text';
import { terraformKey } from './parts';

const read = async (files) => (await readFolder(files)).map(({ healthCheck }) => healthCheck);

describe('reading Compute Engine health checks', () => {
  it('gives the values that the collected files are labelled with', async ({ skip }) => {
    const folder = new URL('../../../../shared/data/hcl/', import.meta.url);
    if (!existsSync(folder)) {
      const note = 'Skipped: ../shared/data/hcl is not beside this repository.';
      console.warn(note);
      skip(note);
    }
    const text = (name) => readFileSync(new URL(name, folder), 'utf8');
    const labelled = Object.entries<{ type }>(JSON.parse(text('expected.json')));
    const files = labelled.filter(([, { type }]) => type === 'terraform-gce');
    expect(files).not.toEqual([]);
    for (const [name, expected] of files) {
      const found = await read(text(name));
      const asLabelled = (value) => (value.expression ? { expr: value.expression } : value);
      expect({
        type: 'terraform-gce',
        healthChecks: found.map(({ check, settings }) => ({
          resource: check?.resource,
          protocol: check?.type?.toLowerCase(),
          ...Object.fromEntries(
            Object.entries(settings)
              .filter(([field]) => field !== 'initialDelaySec')
              .map(([field, value]) => [terraformKey(field as never), asLabelled(value)]),
          ),
        })),
        autoHealing: found.map(({ group, check, settings }) => ({
          resource: group?.resource,
          health_check: check?.resource,
          initial_delay_sec: asLabelled(settings.initialDelaySec),
        })),
      }).toEqual(expected);
    }
  });

  it.each([
    ['http', 'request_path = "/up"', 'HTTP /up on port 80'],
    ['https', 'port = "8443"', 'HTTPS / on port 8443'],
    ['http2', 'port = var.port', 'HTTP2 / on port var.port'],
    ['tcp', 'port_name = "app"', 'TCP on port app (9000)'],
    ['ssl', 'port_specification = "USE_SERVING_PORT"', 'SSL on the serving port'],
    ['grpc', 'port = 50051', 'GRPC on port 50051'],
  ])('reads %s alike in a resource and in both shapes of the module', async (protocol, setting, call) => {
    const port = 'named_port {\n name = "app"\n port = 9000\n }';
    const inputs = (config) =>
      `named_ports = { app = 9000 }\n auto_healing_policies = { initial_delay_sec = 300 }\n health_check_config = ${config}`;
    const current = inputs(`{ timeout_sec = 3, ${protocol} = { ${setting} } }`);
    const old = inputs(
      `{ type = "${protocol}", check = { ${setting} }, config = { timeout_sec = 3 }, logging = false }`,
    );
    const spellings = [
      checkResource(`timeout_sec = 3\n ${protocol}_health_check { ${setting} }`) +
        groupResource(`${port}\n${healing()}`),
      migModule(current),
      { 'prod.tfvars': current },
      ...(protocol === 'grpc' ? [] : [migModule(old), { 'prod.tfvars': old }]),
    ];
    for (const files of spellings) {
      const found = await read(files);
      expect(found.map(describeCall)).toEqual([call]);
      expect(found[0]).toMatchObject({
        settings: { timeoutSec: 3, initialDelaySec: 300 },
        group: { autohealing: 'on' },
        ignoredKeys: [],
      });
    }
  });

  it.each([
    'google_compute_health_check.web.self_link',
    'google_compute_health_check.web[0].id',
    '"${google_compute_health_check.web.id}"',
    'local.outer',
    '"projects/p/global/healthChecks/web"',
  ])('follows %s to another file', async (reference) => {
    const found = await read({
      'checks.tf': checkResource() + checkResource(undefined, 'web2'),
      'group.tf': groupResource(healing(60, reference)),
      'locals.tf': 'locals {\n outer = try(local.inner, local.outer)\n inner = google_compute_health_check.web.id\n}\n',
    });
    expect(found.map(({ name, check }) => [name, check?.resource])).toEqual([
      ['google_compute_instance_group_manager.web', 'google_compute_health_check.web'],
      ['google_compute_health_check.web2', 'google_compute_health_check.web2'],
    ]);
    expect(found[0]?.fields).toMatchObject({
      port: { file: 'checks.tf', line: 3 },
      initialDelaySec: { file: 'group.tf', line: 5 },
    });
  });

  it.each([
    'var.check',
    'data.google_compute_health_check.web.id',
    'var.own != null ? var.own : google_compute_health_check.web.id',
    'var.a ? google_compute_health_check.web.id : "global/healthChecks/other"',
    'coalesce(var.own, google_compute_health_check.web.id)',
    'var.tls ? google_compute_health_check.tls.id : google_compute_health_check.web.id',
  ])('does not guess what %s is', async (reference) => {
    const [group] = await read(
      checkResource() + checkResource(undefined, 'tls') + groupResource(healing(60, reference)),
    );
    expect(group).toMatchObject({ check: null, group: { healthCheck: reference }, settings: { initialDelaySec: 60 } });
  });

  it.each([
    ['var.on ? google_compute_health_check.web.id : null', true],
    ['try(google_compute_health_check.web[0].id, "")', true],
    ['var.own == "" ? google_compute_health_check.web.id : var.own', false],
  ])('follows a local that is %s only if no branch is something else', async (choice, isBound) => {
    const [group] = await read(
      `locals {\n a = ${choice}\n}\n${checkResource()}${groupResource(healing(60, 'local.a'))}`,
    );
    expect(group.check !== null).toBe(isBound);
  });

  it('takes all that is inside an expression for unknown, not for the default', async () => {
    const [found] = await read(migModule('health_check_config = var.check\n auto_healing_policies = var.healing'));
    expect(found).toMatchObject({
      check: { type: null, typeProblem: null },
      group: { autohealing: 'unknown' },
      settings: { timeoutSec: { expression: 'var.check' }, initialDelaySec: { expression: 'var.healing' } },
    });
  });

  it("leaves a load balancer module's health_check_config alone", async () => {
    expect(await read('module "lb" {\n source = "./net-lb-int"\n health_check_config = { tcp = {} }\n}')).toEqual([]);
  });

  it('keeps what a recreation costs beside the group', async () => {
    const group = groupResource(`${healing()}
      update_policy {\n type = "PROACTIVE"\n max_surge_fixed = max(3, var.zones)\n }
      version {\n name = "canary"\n instance_template = var.next\n target_size { percent = 10 }\n }`);
    const autoscaler = `resource "google_compute_autoscaler" "web" {
      for_each = google_compute_instance_group_manager.web
      target = each.value.id
      autoscaling_policy { cooldown_period = 90 }\n}\n`;
    const call = migModule(`instance_template = var.now
      versions = { canary = { instance_template = var.next, target_size = { fixed = 1 } } }
      update_policy = { max_surge = { fixed = 3 } }
      autoscaler_config = { min_replicas = 1 }`);
    const [resource, module] = await read(checkResource('log_config { enable = true }') + group + autoscaler + call);
    expect(resource?.check?.logging).toBe(true);
    expect(resource?.group).toMatchObject({
      updatePolicy: [
        { name: 'type', value: 'PROACTIVE' },
        { name: 'max_surge_fixed', value: 'max(3, var.zones)' },
      ],
      versions: [{ name: 'canary', value: 'var.next, target_size.percent 10' }],
      autoscaler: { cooldownSec: 90 },
    });
    expect(module?.group).toMatchObject({
      updatePolicy: [{ name: 'max_surge.fixed', value: '3' }],
      versions: [
        { name: 'default', value: 'var.now' },
        { name: 'canary', value: 'var.next, target_size.fixed 1' },
      ],
      autoscaler: { cooldownSec: null },
    });
  });
});
