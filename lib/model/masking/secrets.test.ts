import { describe, expect, it } from 'vitest';
import { isSecretHeader } from './secret-names';
import { findSecrets, isSecretVariable, maskPath } from './secrets';

const found = (text) => findSecrets(text).map((span) => text.slice(...span));

describe('findSecrets', () => {
  it.each([
    'DB_PASSWORD=hunter22 user=app',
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

  it.each([
    'password=«A&B»',
    'password=«A;B C» user=app',
    'password: «A B;C»',
    'password: «open sesame»',
    'password=«A&b=c»',
    'password=«$uper1»',
    `password=«A"B'C\\D»`,
    'Server=db;Password=«A;B»',
    'token=«A&B;C» was refused',
    'X-Api-Key: «A1 B2»',
    'Authorization: «token abc»',
    'GET /?password=«A&B»&full=1 HTTP/1.1',
    '{"msg":"password=«A B»","level":"error"}',
    String.raw`{"password":"«A\"B C»","user":"app"}`,
    `password='«A'"'"'B C»' was refused`,
    'failed to connect to host=db password=«A&B»: dial tcp: connection refused',
    'postgres://app:«A/B@C»@db/shop',
    'postgres://app:«A B»@db/shop',
    'https://«A1B2»@git.example/shop',
    'app:«A&B»@tcp(db:3306)/shop',
    "CREATE USER app IDENTIFIED BY '«A B»';",
    '+ mysqladmin \\\n  -p«A&B» ping',
  ])('takes the whole secret in %j', (text) => {
    expect(found(text.replace(/[«»]/g, ''))).toEqual([/«(.*)»/.exec(text)[1]]);
  });

  it('takes a secret of any length', () => {
    expect(findSecrets(`key=${'A'.repeat(9000)}`)).toEqual([[4, 9004]]);
  });

  it('finds a known secret as JSON writes it', () => {
    expect(findSecrets(JSON.stringify('a"b\\c'), ['a"b\\c'])).toEqual([[1, 8]]);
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
    "Access denied for user 'app'@'localhost' (using password: YES)",
    'failed to authorize: failed to fetch anonymous token: unexpected status: 401 Unauthorized',
    'line 3: DB_PASSWORD: unbound variable',
    'open /run/secrets/password: no such file or directory',
    'AUTH failed: WRONGPASS invalid username-password pair',
    'Get "http://10.0.0.1:8080/users/@me": EOF',
  ])('finds none in %s', (text) => {
    expect(found(text)).toEqual([]);
  });

  // With an unbounded repeat in a pattern, these would not finish.
  it.each(['a', '-', '-a', ' ', 'mysql ', '://a:', 'eyJ', ' -u ', 'key="a', 'pw='])(
    'still finds one after a long run of %j',
    (run) => {
      expect(found(`${run.repeat(200_000 / run.length)}\n;\npassword=hunter22`).at(-1)).toBe('hunter22');
    },
  );
});

it('ends a secret in a path only at the next parameter', () => {
  expect(maskPath('/healthz?token=a;b c&d&password=e"f g&full=1')).toBe(
    '/healthz?token=[masked]&password=[masked]&full=1',
  );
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
  ['["mysql", "--password", "--verbose"]', []],
])('finds the secrets in the list %s', (text, secrets) => {
  expect(findSecrets(text).map((span) => text.slice(...span))).toEqual(secrets);
});
