import { describe, expect, it } from 'vitest';
import { findSecrets, isSecretHeader, isSecretVariable } from './secrets';

const found = (text) => findSecrets(text).map((span) => text.slice(...span));

describe('findSecrets', () => {
  it.each([
    'DB_PASSWORD=hunter22 check',
    '{"apiKey": "hunter22"}',
    String.raw`{\"token\":\"hunter22\"}`,
    '/healthz?token=hunter22&full=1',
    'check --auth-token hunter22 --verbose',
    'sent Bearer hunter22 upstream',
    'postgres://app:hunter22@db/shop',
    'mysqladmin ping -uroot -phunter22',
    'redis-cli -h db -a hunter22 ping',
    'sqlcmd -U sa -P hunter22',
    'curl -u admin:hunter22 db',
  ])('finds the one secret in %s', (text) => {
    expect(found(text)).toEqual(['hunter22']);
  });

  it('finds a JSON web token, also after a run of what begins like one', () => {
    const token = 'eyJhbGciOi-JIUzI1.eyJzdWIiOiIx.c2ln';
    expect(found(`${'eyJ-'.repeat(1000)}${token}`)).toEqual([token]);
  });

  it('takes a quoted value whole, and one that two patterns find once', () => {
    expect(found(`password='a b' -H "Authorization: Bearer hunter22"`)).toEqual(['a b', 'Bearer hunter22']);
  });

  it.each([
    'pg_isready -p 5432',
    'aux="${MYSQL_ROOT_PASSWORD:-}" && test "${DB_TOKEN:-$OTHER}"',
    'TOKEN_FILE=/run/token',
    'redis-cli -a $REDIS_PASSWORD ping',
    'mysql -p"${ROOT_PASSWORD}"',
    'check --token=$(TOKEN)',
    'check --no-auth --verbose',
    'auth=false',
  ])('finds none in %s', (text) => {
    expect(found(text)).toEqual([]);
  });

  // With an unbounded repeat in a pattern, these would not finish.
  it.each(['a', '-', '-a', ' ', 'mysql ', '://a:', 'eyJ', ' -u '])('still finds one after a long run of %j', (run) => {
    expect(found(`${run.repeat(200_000 / run.length)}\n;\npassword=hunter22`)).toEqual(['hunter22']);
  });
});

describe('isSecretHeader', () => {
  it.each([
    ['Authorization', 'abc', true],
    ['X-Tenant', 'f81d4fae7dec', true],
    ['X-Probe', 'liveness', false],
    ['Host', 'shop.example:8080', false],
    ['Cookie', '', false],
  ])('%s: %j is %s', (name, value, secret) => {
    expect(isSecretHeader({ name, value })).toBe(secret);
  });
});

describe('isSecretVariable', () => {
  it.each([
    ['DB_PASSWORD', 'hunter22', true],
    ['DATABASE', 'postgres://app:hunter22@db', true],
    ['AUTH_ENABLED', 'true', false],
    ['LOG_LEVEL', 'debug', false],
  ])('%s=%s is %s', (name, value, secret) => {
    expect(isSecretVariable(name, value)).toBe(secret);
  });
});

it.each([
  ['concat(["mysqladmin", "ping", "--password", "hunter2"], var.extra)', ['hunter2']],
  ['["mysql", "-phunter2"]', ['hunter2']],
  ["['redis-cli', '-a', 'hunter2']", ['hunter2']],
  ['["curl", "-u", "me:hunter2"]', ['hunter2']],
  ['["mysql", "-p", "db", "--password", "--verbose"]', []],
])('finds the secrets in the list %s', (text, secrets) => {
  expect(findSecrets(text).map((span) => text.slice(...span))).toEqual(secrets);
});
