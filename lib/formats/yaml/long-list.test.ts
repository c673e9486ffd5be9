import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { applySplices } from '../format';
import { readYaml } from './yaml-format';

const MIB = 2 ** 20;
const item = (name, size) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name },
  note: `- not an item\nkind: x\n${'x'.repeat(size)}\n`,
});
const pods = (count, size) => Array.from({ length: count }, (_, index) => item(`pod-${index}`, size));
/** As kubectl writes it. */
const listOf = (items) =>
  `apiVersion: v1\nitems:\n${items.map((each) => dump([each], { lineWidth: -1 })).join('# between\n')}kind: List\nmetadata: {}\n`;

describe('a long List', () => {
  it.each([
    ['as kubectl writes it', (text) => text],
    ['with CRLF, between other documents', (text) => `# first\n---\n${text}---\n# last\n`.replaceAll('\n', '\r\n')],
  ])('%s gives the objects, lines and edits of a short one', (_, save) => {
    const [short, long] = [10, MIB].map((size) => {
      const text = save(listOf(pods(3, size)));
      const { entries, problems } = readYaml(text);
      const edited = applySplices(text, entries[1].edit({ ...entries[1].manifest, metadata: { name: 'renamed' } }));
      return {
        problems,
        lines: entries.map(({ lineOf }) => lineOf(['metadata', 'name'])),
        objects: JSON.stringify(entries.map(({ manifest }) => manifest)).replace(/x{10,}/g, ''),
        edited: edited.replace(/x{10,}/g, ''),
      };
    });
    expect(long).toEqual(short);
    expect([short.lines.length, short.problems, short.edited]).toEqual([
      3,
      [],
      expect.stringContaining('name: renamed'),
    ]);
  });

  it('is read beyond the limit of one document, and says where it is broken or cut off', () => {
    const text = listOf(pods(34, MIB));
    expect(readYaml(text)).toMatchObject({ problems: [], entries: { length: 34 } });
    expect(readYaml(text.replace('    name: pod-1\n', '\tname: pod-1\n')).problems).toEqual([
      { line: 15, reason: expect.stringContaining('indentation') },
    ]);
    expect(readYaml(text.slice(0, -MIB / 2)).problems).toMatchObject([
      { reason: expect.stringContaining('truncated') },
    ]);
  });

  it('may share anchors between its items', () => {
    const text = `kind: List\nitems:\n- {a: &one 1, b: ${'x'.repeat(MIB)}}\n- {a: *one}\n`;
    expect(readYaml(text).entries.map(({ manifest }) => manifest.a)).toEqual([1, 1]);
  });
});
