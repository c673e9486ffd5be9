import { describe, expect, it } from 'vitest';
import { decodeText, encodeLike, isLossless } from './text';

const TEXT = 'name: café\r\n';

describe('decodeText', () => {
  it.each([
    ['UTF-8', Buffer.from(TEXT)],
    ['UTF-8 with a byte order mark', Buffer.from(`\ufeff${TEXT}`)],
    ['little-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ])('reads %s, and writes it back', (_, bytes) => {
    expect(decodeText(bytes)).toBe(TEXT);
    expect(encodeLike(bytes, TEXT)).toEqual(bytes);
  });
});

describe('isLossless', () => {
  it.each([
    ['Latin-1', Buffer.from(TEXT, 'latin1'), false],
    ['UTF-16 that ends in half a character', Buffer.from(`\ufeff${TEXT}`, 'utf16le').subarray(0, -1), false],
    ['UTF-16 with a lone surrogate', Buffer.from('\ufeffa\ud800b', 'utf16le'), false],
    ['a replacement character that is in the file', Buffer.from('a\ufffd'), true],
    ['two byte order marks', Buffer.from('\ufeff\ufeffa\ufffd'), true],
  ])('judges %s', (_, bytes, expected) => {
    expect(isLossless(bytes, decodeText(bytes))).toBe(expected);
  });
});
