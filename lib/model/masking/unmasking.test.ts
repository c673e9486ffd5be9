import { describe, expect, it } from 'vitest';
import { unmaskProbe } from './unmasking';

const exec = (...command) => ({ exec: { command } });
const http = (path, headers = {}) => ({
  httpGet: { port: 80, path, httpHeaders: Object.entries(headers).map(([name, value]) => ({ name, value })) },
});

describe('unmaskProbe', () => {
  const current = { liveness: http('/?token=hunter22', { Authorization: 'Bearer hunter22' }) };
  const [token, header] = ['[masked:liveness-1]', '[masked:liveness-2]'];

  it('lets a secret move to another place where it is hidden', () => {
    expect(unmaskProbe(exec('check', '--token', token), current)).toEqual(exec('check', '--token', 'hunter22'));
  });

  it.each([
    ['the path', http(`/${token}`)],
    ['a plain header', http('/', { Accept: token })],
    ['a command', exec('echo', token)],
    ['the host', { tcpSocket: { port: 80, host: token } }],
    ['a second place', http(`/${token}?token=${token}`)],
    ['the path, while another secret holds the same text', http(`/${token}`, { Authorization: header })],
    ['a place that hides only its first word', exec('sh', '-c', `check --token ${header}`)],
  ])('refuses a secret moved to %s', (_, edited) => {
    expect(() => unmaskProbe(edited, current)).toThrow('was moved to where it would be shown');
  });

  it.each([
    ['[masked:readiness-1]', 'matches no value'],
    ['[masked:liveness-', 'is not a whole placeholder'],
    ['[masked]', 'is not a whole placeholder'],
  ])('never lets %s be written', (value, message) => {
    expect(() => unmaskProbe(http('/', { Authorization: value }), current)).toThrow(message);
  });
});
