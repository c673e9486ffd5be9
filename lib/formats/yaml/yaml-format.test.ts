import { describe, expect, it } from 'vitest';
import { yamlFormat } from './yaml-format';

async function read(text) {
  const { entries, problems } = await yamlFormat.read(text);
  return { objects: entries.map(({ manifest }) => manifest), problems };
}

describe('reading YAML and JSON', () => {
  it.each([
    ['CRLF line ends', 'a: 1\r\n---\r\nb: 2\r\n'],
    ['CR line ends', '# Two.\ra: 1\r---\rb: 2\r'],
    ['empty documents', '---\n# Source: chart/empty.yaml\n---\na: 1\n---\n--- # none\nb: 2\n---\n'],
    ['directives and end markers', '%YAML 1.1\n---\na: 1\n...\n%YAML 1.1\n---\nb: 2\n...\n'],
    ['files that were joined with their byte order marks', 'a: 1\n\ufeff---\n\ufeffb: 2'],
    ['a repeated key', 'a: 0\na: 1\n---\nb: 2'],
    ['JSON with tabs, one object after another', '{\n\t"a":\t1\n}\r\n{\n\t"b": 2\n}'],
    ['JSON between document markers', '{"a": 1}\n---\n{"b": 2}'],
    ['a List in YAML', 'kind: List\nitems:\n- a: 1\n-\n- {b: 2}'],
    ['a List in JSON', '{"x":"\\\\\\"[","items":[null,"{",{"a":1},[{"b":2}]],"metadata":{},"kind":"List"}'],
    ['a List whose items are an alias', 'x: &x [a: 1, b: 2]\nkind: List\nitems: *x'],
    ['what stands around a CRD', 'a: 1\n---\nkind: CustomResourceDefinition\n---\nb: 2'],
  ])('reads %s', async (_, text) => {
    expect(await read(text)).toEqual({ objects: [{ a: 1 }, { b: 2 }], problems: [] });
  });

  it.each([
    ['[010, 08, 1_000, 0o10, 0x1F, 0b11, -010, +1, 1e3, .5]', [8, 8, 1000, 8, 31, 3, -8, 1, 1000, 0.5]],
    ['[1:30, 2001-01-01, _1, "010", !!str 1, !!int "1"]', ['1:30', '2001-01-01', '_1', '010', '1', 1]],
    ['[y, Off, ~, nO]', [true, false, null, 'nO']],
    ['[\n1,\n\t"x\ny",\n]', [1, 'x y']],
    [
      '[&p {x: 1, z: 1}, {<<: *p, z: 2}]',
      [
        { x: 1, z: 1 },
        { x: 1, z: 2 },
      ],
    ],
    ['{x: 2, <<: [{x: 1}, {x: 3, z: 3}]}', { x: 1, z: 3 }],
    ['["{{ .a }}", "#@ b"]', ['{{ .a }}', '#@ b']],
    ['--format={{.Name}}', '--format={{.Name}}'],
    ['|\n  {{ if }}\n  #@ x\n  ```', '{{ if }}\n#@ x\n```\n'],
  ])('reads %j as kubectl does', async (text, a) => {
    expect(await read(`apiVersion: v1\na: ${text}\n`)).toEqual({ objects: [{ apiVersion: 'v1', a }], problems: [] });
  });

  const bomb = Array.from({ length: 12 }, (_, n) => `&l${n + 1} [${`*l${n},`.repeat(10)}]`).join();
  const tower = Array.from({ length: 3 }, (_, n) => `&l${n + 1} ${'['.repeat(40)}*l${n}${']'.repeat(40)}`).join();

  it.each([
    ['b: "hunter2\nc: 1', 'not closed'],
    ['b: [hunter2\nc: 1\nd: 2', 'not closed'],
    ['b: |hunter2\n  c', 'not valid YAML'],
    ['b: *hunter2', 'no anchor'],
    ['b: &b [*b]', 'contain itself'],
    ['<<: hunter2', 'only mappings'],
    ['\tb: hunter2', 'tab'],
    ['\u00a0\u00a0b: hunter2', 'no-break'],
    ['b:\u00a0hunter2\nc: 1', 'no-break'],
    ['<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> main', 'merge-conflict'],
    ['```', 'Markdown'],
    ['b: {{ .Values.hunter2 }}', 'unrendered template'],
    ['{{- if .Values.b }}\nb: 1\n{{- end }}', 'unrendered template'],
    ['{% if b %}\nb: 1\n{% endif %}', 'unrendered template'],
    ['b: #@ data.values.b', 'ytt'],
    ['b: {c: 1 // hunter2\n  }', '// comment'],
    ['apiVersion: v1\nkind: A\nkind: B', 'no "---"'],
    [`b: [&l0 x, ${bomb}]`, 'expand too far'],
    [`b: [&l0 x, ${tower}]`, 'nested too deeply'],
    [`b: ${'['.repeat(20_000)}`, 'nested too deeply'],
  ])('names the line of flaw %#, quotes nothing, and reads the other documents', async (text, reason) => {
    const { objects, problems } = await read(`a: 1\n---\napiVersion: v1\n${text}\n---\nb: 2\n`);
    expect(problems).toEqual([{ line: 4, reason: expect.stringContaining(reason) }]);
    expect(problems[0].reason).not.toContain('hunter2');
    expect(objects).toEqual([{ a: 1 }, { b: 2 }]);
  });

  it.each([
    ['['.repeat(20_000) + ']'.repeat(20_000), 1, 'nested too deeply'],
    ['{\n"a": 1\n"b": 2\n}', 3, 'comma'],
    ['{\n"a": {\n"b": 2\n', 3, 'not closed'],
    ['// Ours.\n{\n"a": 1\n}', 1, '// comment'],
    ['a: {{ x }}\n---\nb: {{ y }}', 1, 'template'],
    ['#@overlay/match by=overlay.all\n---\nkind: Deployment', 1, 'ytt'],
  ])('reads nothing of text %#, and says why once', async (text, line, reason) => {
    expect(await read(text)).toEqual({ objects: [], problems: [{ line, reason: expect.stringContaining(reason) }] });
  });

  it.each([
    ['x: 1\r\n---\r\nlist:\r\n- name: a\r\n- name: b\r\n  probe:\r\n    port: 1', [5, 6, 5]],
    ['{"kind": "List", "items": [{},\n{"list": [{"name": "a"},\n{"name": "b",\n"probe": {}}]}]}', [3, 4, 3]],
  ])('finds the line of a field, or of its nearest parent, in %j', async (text, lines) => {
    const { lineOf } = (await yamlFormat.read(text)).entries[1];
    const item = ['list', { name: 'b' }];
    expect([item, [...item, 'probe'], [...item, 'absent']].map(lineOf)).toEqual(lines);
  });
});
