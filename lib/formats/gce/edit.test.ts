import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkResource, groupResource, healing, migModule, readFolder } from '../../../fixtures/health-checks';
import { withEdit } from '../../model/health-check/health-check';

const SPELLINGS = {
  resource:
    checkResource('timeout_sec = 3 # é 😀\n\n  http_health_check {\n    request_path = "/up"\n  }') +
    groupResource(healing()),
  legacy: `resource "google_compute_https_health_check" "web" {\n\ttimeout_sec = 3\n\trequest_path = "/up"\n}\n${groupResource(
    healing(300, 'google_compute_https_health_check.web.id'),
  )}`,
  module: migModule(`auto_healing_policies = { initial_delay_sec = 300 }
  health_check_config = {
    timeout_sec = 3 // slow
    http        = { request_path = "/up" }
  }`),
  'old module': migModule(`auto_healing_policies = {
    health_check      = module.mig.health_check.self_link,
    initial_delay_sec = 300,
  }
  health_check_config = { type = "http", check = { request_path = "/up" }, config = { timeout_sec = 3 }, logging = true }`),
};
const TEXTS = Object.values(SPELLINGS).flatMap((text) => [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);

const anyText = fc.string({
  unit: fc.oneof(
    fc.constantFrom('${', '%{', '$', '%', '}', '"', '\\', '\n', '#'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  ),
});
const number = fc.integer({ min: 1, max: 300 });

async function edited(text, edit) {
  const [entry] = await readFolder(text);
  return entry?.edit(edit)[0]?.after ?? text;
}

describe('editing a health check', () => {
  it('reads back as the edit, whatever it sets, adds or removes', async () => {
    const edits = fc.record(
      {
        timeoutSec: fc.option(number),
        checkIntervalSec: fc.option(number),
        initialDelaySec: number,
        port: fc.option(number),
        requestPath: fc.option(anyText),
        host: fc.option(anyText),
      },
      { requiredKeys: [] },
    );
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...TEXTS), edits, async (text, edit) => {
        const [[before], [after]] = [await readFolder(text), await readFolder(await edited(text, edit))];
        expect(after?.healthCheck.settings).toEqual(withEdit(before!.healthCheck, edit).settings);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  it('changes no byte but those of the value, and an undo gives the same file back', async () => {
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...TEXTS), anyText, number, async (text, path, value) => {
        const [head, tail] = text.split('"/up"') as [string, string];
        const withPath = await edited(text, { requestPath: path });
        expect([withPath.slice(0, head.length), withPath.slice(-tail.length)]).toEqual([head, tail]);
        expect(await edited(text, { initialDelaySec: value })).toBe(text.replace('= 300', `= ${value}`));
        expect(await edited(withPath, { requestPath: '/up' })).toBe(text);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('writes each field in the file that has it', async () => {
    const [entry] = await readFolder({ 'a.tf': checkResource(), 'b.tf': groupResource(healing()) });
    expect(entry?.edit({ port: 81, initialDelaySec: 90 }).map(({ file, after }) => [file, after])).toEqual([
      ['b.tf', groupResource(healing(90))],
      ['a.tf', checkResource('http_health_check {\n    port = 81\n  }')],
    ]);
  });

  it('writes an object that was null', async () => {
    const text = migModule('health_check_config = { type = "tcp", check = {}, config = null, logging = false }');
    expect(await edited(text, { timeoutSec: 2 })).toBe(text.replace('null', '{ timeout_sec = 2 }'));
  });

  it.each([
    [groupResource(healing('var.delay')), /main.tf:5 comes from var.delay/, 'initial_delay_sec = 90\n'],
    [migModule('auto_healing_policies = local.healing'), /comes from local.healing/, 'initial_delay_sec = 90\n'],
    [
      groupResource('dynamic "auto_healing_policies" {\n for_each = var.on\n content { initial_delay_sec = 1 }\n }'),
      /dynamic block/,
      'initial_delay_sec = 90\n',
    ],
    [groupResource(), /has no auto_healing_policies/, expect.stringContaining('auto_healing_policies {')],
  ])('gives a snippet and the reason where it cannot write: %#', async (text, reason, snippet) => {
    await expect(edited(text, { initialDelaySec: 90 })).rejects.toMatchObject({
      code: 'locked',
      message: expect.stringMatching(reason),
      details: { snippet },
    });
  });

  it('refuses a field that the protocol does not have', async () => {
    await expect(edited(checkResource('tcp_health_check {}'), { requestPath: '/' })).rejects.toThrow(
      'has no request path',
    );
  });
});
