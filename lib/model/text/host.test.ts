import { describe, expect, it } from 'vitest';
import { callsItself, isLoopback } from './host';

describe('isLoopback', () => {
  it.each(['localhost', 'LocalHost', '127.0.0.1', '127.255.10.0', '::1', '[::1]'])('accepts %s', (host) => {
    expect(isLoopback(host)).toBe(true);
  });

  it.each(['0.0.0.0', '::', '127.example.com', '127.0.0.1.example.com', '127.0.0.256', ''])('rejects "%s"', (host) => {
    expect(isLoopback(host)).toBe(false);
  });
});

describe('callsItself', () => {
  it('also accepts 0.0.0.0', () => {
    expect(['0.0.0.0', 'localhost', 'db'].map(callsItself)).toEqual([true, true, false]);
  });
});
