import { describe, expect, it } from 'vitest';
import { readLog } from './log';

describe('readLog', () => {
  it.each([
    ['[2026-01-15 12:00:01 +0000] [1] [INFO] Listening at: http://127.0.0.1:8000 (1)', ['loopback 8000']],
    ['INFO:     Uvicorn running on http://0.0.0.0:8000 (Press CTRL+C to quit)', ['ipv4 8000']],
    [' * Running on http://127.0.0.1:5000', ['loopback 5000']],
    ['Starting development server at http://127.0.0.1:8000/', ['loopback 8000']],
    ['* Listening on http://[::1]:3000', ['loopback 3000']],
    ['      Now listening on: http://[::]:8080', ['reachable 8080']],
    ['      Now listening on: http://localhost:5000', ['localhost 5000']],
    [
      "2026-01-15T12:00:01.123Z  INFO 1 --- [main] TomcatWebServer : Tomcat started on port 8080 (http) with context path '/'",
      ['unsaid 8080'],
    ],
    ['Tomcat started on port(s): 8080 (http)', ['unsaid 8080']],
    ['Started ServerConnector@5f2108b5{HTTP/1.1, (http/1.1)}{0.0.0.0:8080}', ['ipv4 8080']],
    ['2026/01/15 12:00:01 listening on :9090', ['reachable 9090']],
    ['[GIN-debug] Listening and serving HTTP on :8080', ['reachable 8080']],
    ['{"time":"2026-01-15T12:00:01+01:00","msg":"listening","addr":"127.0.0.1:8080"}', ['loopback 8080']],
    ['level=info msg="starting server" addr=":8080"', ['reachable 8080']],
    ['{"msg":"listening","pid":4242,"addr":":8080"}', ['reachable 8080']],
    ['{"msg":"server listening","port":3000}', ['unsaid 3000']],
    ['ts=2026-01-15T12:00:01.000Z caller=tls_config.go:313 msg="Listening on" address=[::]:9100', ['reachable 9100']],
    ['LOG:  listening on IPv4 address "127.0.0.1", port 5432', ['loopback 5432']],
    ['Serving HTTP on 0.0.0.0 port 8000 (http://0.0.0.0:8000/) ...', ['ipv4 8000']],
    ['Listening on port 8080 at http://127.0.0.1:8080', ['loopback 8080', 'unsaid 8080']],
    ['\u001b[32mListening on \u001b[1m127.0.0.1:8080\u001b[0m', ['loopback 8080']],
    ['[12:00:01] [main]:42 starting the server', []],
    ['Error: listen EADDRINUSE: address already in use :::3000', []],
    ['Debugger listening on ws://127.0.0.1:9229/0f2c936f', []],
    ['Listening for transport dt_socket at address: 5005', []],
    ['listener connected to 10.0.0.5:5432', []],
    ["Stop the process that's listening on port 8080 or configure this application to listen on another port.", []],
  ])('finds in %j the listeners %j', (line, listeners) => {
    expect(
      readLog(line)
        .listeners.map(({ on, port }) => `${on} ${port}`)
        .sort(),
    ).toEqual(listeners);
  });

  it.each([
    ['Picked up JAVA_TOOL_OPTIONS: -XX:+ExitOnOutOfMemoryError -XX:+HeapDumpOnOutOfMemoryError', undefined],
    ['java.io.FileNotFoundException: cache.bin\nfileAccess=off', 'panic'],
    [`dial tcp 192.0.2.9:5432: connect: connection refused\n${'GET / 200\n'.repeat(50)}`, undefined],
    ['WARN cache: connection refused\npanic: DATABASE_URL is not set', 'config'],
    ['ConnectionRefusedError: [Errno 111] Connection refused\nRuntimeError: start failed', 'refused'],
    ['', undefined],
  ])('takes %j to end for %s', (log, means) => {
    expect(readLog(log).lines[0]?.means).toBe(means);
  });

  it('quotes the setting that is wrong, and not the summary that follows it', () => {
    const wrong = 'LOG:  unrecognized configuration parameter "max_conections" in file "postgresql.conf" line 816';
    const { lines } = readLog(`${wrong}\nFATAL:  configuration file "postgresql.conf" contains errors`);
    expect(lines).toMatchObject([{ means: 'config', text: wrong, isLast: true }]);
  });

  it("quotes an error's own line, and not a field of it", () => {
    const error = 'Error: listen EADDRINUSE: address already in use 127.0.0.1:8080';
    expect(readLog(`${error}\n    at listen (node:net:1:1) {\n  code: 'EADDRINUSE',\n}`).lines[0].text).toBe(error);
  });

  it('guesses the last line that looks like an error, where no signature fits', () => {
    expect(readLog('starting\nfatal: the flux capacitor is cold\nINFO error budget left\nbye')).toMatchObject({
      lines: [],
      guess: { means: null, text: 'fatal: the flux capacitor is cold' },
    });
  });

  it('masks what it quotes, and keeps it short', () => {
    const log = `${'x'.repeat(900)} could not connect to postgres://shop:hunter2hunter2@db:5432/shop with s3cr3t-value`;
    const [line] = readLog(log, ['s3cr3t-value']).lines;
    expect(line).toMatchObject({ host: 'db', port: 5432, text: expect.stringContaining('could not connect') });
    expect(line.text).not.toMatch(/hunter2|s3cr3t/);
    expect(line.text.length).toBeLessThanOrEqual(301);
  });
});
