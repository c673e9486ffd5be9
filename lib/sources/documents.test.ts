import { describe, expect, it } from 'vitest';
import { parseDocuments } from './documents';

describe('parseDocuments', () => {
  it.each([
    ['CRLF line ends', 'a: 1\r\n---\r\nb: 2\r\n'],
    ['CR line ends', '# Two.\ra: 1\r---\rb: 2\r'],
    ['empty documents', '---\n# Source: chart/empty.yaml\n---\na: 1\n---\n---\nb: 2\n---\n'],
    ['flow style', '{a: 1}\n---\n{b: 2}'],
    ['a repeated key', 'a: 0\na: 1\n---\nb: 2'],
    ['JSON with tabs, one object after another', '{\n\t"a":\t1\n}\r\n{\n\t"b": 2\n}\n'],
    ['JSON between document markers', '{"a": 1}\n---\n{"b": 2}'],
  ])('reads %s', (_, text) => {
    expect(parseDocuments(text)).toEqual([{ a: 1 }, { b: 2 }]);
  });

  it('does not split JSON at braces inside a string', () => {
    const value = { script: '}\n{ } {' };
    expect(parseDocuments(JSON.stringify(value, null, 2))).toEqual([value]);
  });

  it('expands anchors and merge keys', () => {
    expect(parseDocuments('a: &p {x: 1, y: 2}\nb: {<<: *p, y: 3}')).toEqual([{ a: { x: 1, y: 2 }, b: { x: 1, y: 3 } }]);
  });

  it('reads YAML 1.2, where these are text', () => {
    expect(parseDocuments('[no, on, y, 1_0, 2001-01-01]')).toEqual([['no', 'on', 'y', '1_0', '2001-01-01']]);
  });

  it('refuses an alias bomb', () => {
    const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n},`.repeat(10)}]`);
    expect(() => parseDocuments(['l0: &l0 x', ...levels].join('\n'))).toThrow('aliases expand too far');
  });

  it.each([
    ['a: 1\nb: "hunter2', /^line 2: /],
    ['a: 1\nb: |hunter2\n  c', /^line 2: /],
    ['{\n"a": 1\n"b": "hunter2"\n}', /^line \d: /],
    ['a: 1\n---\nb: *hunter2', /^line 3: an alias/],
    ['a: 1\nb: !hunter2 c', /^line 2: it has a tag/],
  ])('names the line of the mistake in %j, and does not quote it', (text, message) => {
    expect(() => parseDocuments(text)).toThrow(message);
    expect(() => parseDocuments(text)).not.toThrow('hunter2');
  });
});
