import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { COMMANDS_WITH_SECRETS, marked, unmarked } from '@/fixtures/secret-commands';
import { maskProbes, maskText, printedSecretsOf } from './masking';
import { unmaskProbe } from './unmasking';
import { shellQuote } from '../text/shell';

const probeOf = (command) => ({ exec: { command } });
const sh = (script) => ['sh', '-c', script];
const shown = (command) =>
  maskProbes({ liveness: probeOf(command) }).liveness.exec.command.map((word) =>
    word.replaceAll(/\[masked:liveness-\d+\]/g, '█'),
  );

describe('the secrets of a command', () => {
  it.each(COMMANDS_WITH_SECRETS.map((command) => [command]))('are hidden, and nothing else, in %j', (command) => {
    expect(shown(unmarked(command))).toEqual(marked(command));
  });

  it.each(
    [
      ['pg_isready', '-h', 'mongo', '-U', 'app', '-p', '5432'],
      ['psql', '-U', 'app', '--no-password', 'shop', '-P', 'pager=off'],
      ['mysqladmin', 'ping', '-uapp', '-P', '3306', '--password=$(PASSWORD)'],
      ['mysqladmin', 'ping', '--password=$PASSWORD'],
      ['grpcurl', '-plaintext', 'localhost:9000', 'list'],
      ['check', '--token-file', '/run/token', '--auth=false', '-p', 'http'],
      ['curl', '-H', 'Host: shop.example', '-A', 'probe', 'http://localhost:8080/users/@me'],
      sh('set -a; set -o pipefail; . /etc/app.env; check'),
      sh('mkdir -p tmp/Probe && redis-cli -p 6379 -a "$REDIS_PASSWORD" --no-auth-warning ping | grep -P PONG'),
      sh(
        'aux="${ROOT_PASSWORD:-}"\nif [[ -f "${PASSWORD_FILE:-}" ]]; then aux=$(cat "$PASSWORD_FILE"); fi\nmysql -p"${aux}"',
      ),
      sh('PGPASSWORD=$(< /run/password) psql "postgres://app:${PASS}@db:5432/shop" -c "select 1"'),
      sh('curl -u "elastic:$PASS" -H "Authorization: Bearer $(cat /run/token)" "http://localhost:$PORT/?token=$T&a=1"'),
      sh('[ -n "$PASS" ] && export REDISCLI_AUTH="$PASS"; echo "auth failed"; : "${PASS:?must be set}"'),
    ].map((command) => [command]),
  )('are none in %j', (command) => {
    expect(shown(command)).toEqual(command);
  });

  it.each(
    [
      sh('ARGS="-a Zq9xKw"; redis-cli $ARGS ping'),
      sh('OPTS="-uroot -pZq9xKw"; mysqladmin $OPTS ping'),
      sh('set -- -a Zq9xKw; redis-cli "$@" ping'),
      ['redis-cli', '-u', 'redis://Zq9xKw@localhost', 'ping'],
      ['mysqlsh', '--uri=root:Zq9xKw@localhost:3306'],
      ['tarantoolctl', 'connect', 'admin:Zq9xKw@localhost:3301'],
      ['python', '-c', "import requests; requests.get('http://localhost', auth=('admin', 'Zq9xKw'))"],
    ].map((command) => [command]),
  )('are hidden where the program gives no hint, as in %j', (command) => {
    expect(shown(command).join(' ')).not.toMatch(/Zq|9x|Kw/);
  });

  const FORMS = [
    (secret) => ['mysqladmin', `-p${secret}`, 'ping'],
    (secret) => ['timeout', '5', '/usr/bin/redis-cli', '-a', secret, 'ping'],
    (secret) => ['check', `--password=${secret}`, 'ping'],
    (secret) => ['env', `PGPASSWORD=${secret}`, 'ping'],
    (secret) => ['curl', '-fsu', `admin:${secret}`, 'ping'],
    (secret) => ['curl', '-H', `X-Api-Key: ${secret}`, 'ping'],
    (secret) => ['psql', `postgres://app:${secret}@db/shop`, 'ping'],
  ];
  const QUOTES = [
    shellQuote,
    (word) => `"${word.replace(/["$`\\]/g, '\\$&')}"`,
    (word) => word.replace(/[^\w\n]/g, '\\$&').replaceAll('\n', "'\n'"),
  ];
  // Nothing but a secret has a Z in it.
  const anySecret = fc
    .array(fc.constantFrom(...' ;&|\'"\\$`#@/:=(){}<>*?!-é'), { maxLength: 5 })
    .map((marks) => `Z${marks.join('Z')}Z`);
  const anyShell = fc.tuple(fc.constantFrom(...QUOTES), fc.constantFrom(' ', ' \\\n  '));

  it('are hidden whole and come back, whatever they hold and through however many shells', () => {
    fc.assert(
      fc.property(
        fc.constantFrom(...FORMS),
        anySecret,
        fc.array(anyShell, { maxLength: 3 }),
        (form, secret, shells) => {
          const command = shells.reduce((words, [quote, gap]) => sh(words.map(quote).join(gap)), form(secret));
          const probes = { liveness: probeOf(command) };
          expect(shown(command).join(' ')).toMatch(/^[^Z]*ping[^Z]*$/);
          expect(unmaskProbe(maskProbes(probes).liveness, probes)).toEqual(probes.liveness);
          expect(maskText(`got ${secret}ZZ`, printedSecretsOf(probes.liveness))).toMatch(
            secret.length < 4 ? /^got/ : /^got \[masked\]Z*$/,
          );
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });

  it.each(['$(', '"$(echo ', '${a:-', '((1+', '{ ', '`', 'a|', '# ', "sh -c '"])(
    'are found before a long run of %j',
    (run) => {
      expect(shown(sh(`mysql -phunter22\n${run.repeat(20_000 / run.length)}`))[2]).not.toContain('hunter22');
    },
  );
});
