import { describe, expect, it } from 'vitest';
import { toIdentity } from './identity';
import { identityFrom, needsUserInfo } from './oidc/claims';

const NAMING = { prefix: 'team:' };
const many = (count) => Array.from({ length: count }, (_, index) => `g${index}`);

describe('an identity', () => {
  it('has prefixed names, each once, in any script', () => {
    expect(toIdentity(NAMING, '运维', ['é', 'sre', 'é'])).toEqual({
      name: 'team:运维',
      groups: ['team:é', 'team:sre'],
    });
  });

  it.each([
    ['system:masters', 'starts with system:'],
    ['System:admin', 'starts with system:'],
    ['', 'is empty'],
    ['a\r\nb', 'has a control character'],
    ['a\u202eb', 'has a control character'],
    ['a\ud800', 'has a control character'],
    ['admin ', 'starts or ends with a space'],
    ['a'.repeat(257), 'is longer than 256'],
  ])('cannot have the user or group %j', (name, reason) => {
    expect(() => toIdentity(NAMING, name, [])).toThrow(`your name ${reason}`);
    expect(() => toIdentity(NAMING, 'a', ['sre', name])).toThrow(`one of your groups ${reason}`);
  });

  it('cannot become a system: one by its prefix', () => {
    expect(() => toIdentity({ prefix: 'sys' }, 'tem:admin', [])).toThrow('starts with system:');
  });

  it('has 256 groups at most, of those that count', () => {
    expect(toIdentity(NAMING, 'a', many(256)).groups).toHaveLength(256);
    expect(() => toIdentity(NAMING, 'a', many(257))).toThrow('more than 256 groups');
    expect(toIdentity({ ...NAMING, groups: ['g7'] }, 'a', ['system:x', ...many(300)]).groups).toEqual(['team:g7']);
  });
});

describe("a provider's claims", () => {
  const SETTINGS = { ...NAMING, usernameClaim: 'email', groupsClaim: 'roles' };
  const EMAIL = { email: 'a@example.com', email_verified: true };

  it.each([
    [[{ ...EMAIL, roles: ['sre'] }, { roles: ['other'] }], ['team:sre']],
    [[{ email: EMAIL.email }, { ...EMAIL, roles: 'sre' }], ['team:sre']],
    [[{ ...EMAIL, email_verified: 'true', roles: null }], []],
  ])('%j give the groups %j', (sources, groups) => {
    expect(identityFrom(SETTINGS, sources)).toEqual({ name: 'team:a@example.com', groups });
  });

  it.each([
    [[{ sub: 'a' }], 'no "email" claim'],
    [[{ email: EMAIL.email }], 'verified'],
    [[{ ...EMAIL, email_verified: 'false' }, EMAIL], 'verified'],
    [[{ email: 'b@example.com' }, EMAIL], 'verified'],
    [[{ ...EMAIL, roles: [{ name: 'sre' }] }], 'not a list of names'],
  ])('%j are refused', (sources, reason) => {
    expect(() => identityFrom(SETTINGS, sources)).toThrow(reason);
  });

  it('need no verified address when another claim is the name', () => {
    expect(identityFrom({ ...SETTINGS, usernameClaim: 'sub' }, [{ sub: '7' }]).name).toBe('team:7');
  });

  it('are sought at userinfo only when the ID token lacks one', () => {
    expect([{ ...EMAIL, roles: [] }, EMAIL].map((claims) => needsUserInfo(SETTINGS, claims))).toEqual([false, true]);
  });
});
