import { describe, expect, it } from 'vitest';
import { checkResource, groupResource, healing, migModule, readFolder } from '../../../fixtures/health-checks';
import { withEdit } from '../../model/health-check/health-check';
import { auditHealthCheck } from './audit-health-check';

const check = (numbers = '', call = 'http_health_check {}') =>
  checkResource(`${numbers.replaceAll(';', '\n')}\n${call}`);
const PATIENT = check('check_interval_sec = 10; unhealthy_threshold = 3');
const HEALED = groupResource(healing());
const balancer = (reference) =>
  `resource "google_compute_backend_service" "web" {\n health_checks = [${reference}]\n}\n`;
const autoscaler = `resource "google_compute_autoscaler" "web" {
  target = google_compute_instance_group_manager.web.id\n autoscaling_policy { cooldown_period = 400 }\n}\n`;

async function audit(files) {
  return (await readFolder(files)).flatMap(({ healthCheck }) =>
    auditHealthCheck(healthCheck, { rules: {} }).map((finding) => ({ finding, healthCheck })),
  );
}

describe('the audit of health checks', () => {
  it.each([
    ['gce-invalid-setting', check('unhealthy_threshold = 12'), 'unhealthy threshold of 12 must be between 1 and 10'],
    ['gce-invalid-setting', PATIENT + groupResource(healing(4000)), 'of 4000 s must be between 0 and 3600'],
    ['gce-invalid-setting', check('', 'grpc_health_check {}'), 'port is required for gRPC'],
    ['gce-invalid-setting', check('', 'tcp_health_check {}\nssl_health_check {}'), 'names tcp and ssl'],
    ['gce-invalid-setting', check('', 'http_health_check { request_path = "up" }'), 'must start with /'],
    ['gce-timeout-above-interval', check('timeout_sec = 8'), 'timeout of 8 s is above the default check interval'],
    ['gce-timeout-above-interval', check('check_interval_sec = 2'), 'default timeout of 5 s is above'],
    ['gce-no-autohealing', groupResource(), 'never recreated'],
    ['gce-no-autohealing', migModule('health_check_config = { tcp = {} }'), 'has a health check but no'],
    ['gce-hair-trigger', check() + HEALED, 'after only 5 to 10 s'],
    ['gce-hair-trigger', check('check_interval_sec = var.n; unhealthy_threshold = 1') + HEALED, 'One failed check'],
    ['gce-short-initial-delay', PATIENT + groupResource(healing(0)), 'only 0 s'],
    ['gce-short-initial-delay', PATIENT + HEALED + autoscaler, 'gives a new VM 6 min 40 s'],
    ['gce-shared-check', PATIENT + HEALED + balancer('google_compute_health_check.web.id'), 'backend_service.web'],
    [
      'gce-shared-check',
      `${migModule(`auto_healing_policies = { initial_delay_sec = 300 }
        health_check_config = { check_interval_sec = 30, tcp = {} }`)}
      module "glb" {\n backend_service_configs = { default = { health_checks = [module.mig.health_check.id] } }\n}`,
      'module.glb',
    ],
    [
      'gce-unknown-port-name',
      check('check_interval_sec = 30', 'tcp_health_check { port_name = "app" }') + HEALED,
      'names no port',
    ],
    [
      'gce-ignored-key',
      { 'a.tfvars': 'health_check_config = { type = "tcp", check = {}, config = { timeout = 3 }, logging = true }' },
      'ignores config.timeout',
    ],
  ])('finds %s, and its fix clears it: %#', async (rule, files, words) => {
    const found = await audit(files);
    expect(found.map(({ finding }) => [finding.rule, finding.message])).toEqual([
      [rule, expect.stringContaining(words)],
    ]);
    for (const { finding, healthCheck } of found) {
      if (finding.fix) expect(auditHealthCheck(withEdit(healthCheck, finding.fix.settings), { rules: {} })).toEqual([]);
    }
  });

  it.each([
    ['a patient check', PATIENT + HEALED],
    [
      "a load balancer's quick check",
      check('unhealthy_threshold = 1') + balancer('google_compute_health_check.web.id'),
    ],
    ['expressions', check('check_interval_sec = var.a; timeout_sec = 60') + groupResource(healing('var.b'))],
    [
      'autohealing that depends on a variable',
      groupResource('dynamic "auto_healing_policies" {\n content { initial_delay_sec = 0 }\n }'),
    ],
    ['a .tfvars file with only some of the inputs', { 'a.tfvars': 'health_check_config = { tcp = {} }' }],
    [
      'a group whose repairs are off',
      check() + groupResource(`${healing(0)}\n instance_lifecycle_policy { on_failed_health_check = "DO_NOTHING" }`),
    ],
    [
      'two instances of one resource',
      PATIENT +
        groupResource(healing(300, 'google_compute_health_check.web["heal"].id')) +
        balancer('google_compute_health_check.web["lb"].id'),
    ],
  ])('says nothing of %s', async (_, files) => {
    expect(await audit(files)).toEqual([]);
  });
});
