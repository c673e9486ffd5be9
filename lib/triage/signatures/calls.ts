import type { Signature } from './signature';

const ANYWHERE: Signature['in'] = ['log', 'probe', 'kubernetes'];
const [MYSQL, POSTGRES, REDIS, MONGODB, AMQP] = [3306, 5432, 6379, 27017, 5672];

export const SERVER_NAMES: Record<number, string> = {
  [MYSQL]: 'MySQL',
  [POSTGRES]: 'PostgreSQL',
  [REDIS]: 'Redis',
  [MONGODB]: 'MongoDB',
  [AMQP]: 'its AMQP broker',
};

/** A call to something else failed. A driver wraps the cause in words of its own, so the most specific come first. */
export const CALL_SIGNATURES: Signature[] = [
  {
    means: 'dns',
    in: ANYWHERE,
    pattern:
      /no such host|server misbehaving|dial (?:tcp|udp): lookup |Name or service not known|failure in name resolution|Name does not resolve|No address associated with hostname|\bENOTFOUND|EAI_AGAIN|NXDOMAIN|UnknownHostException|UnresolvedAddressException|getaddrinfo\b.{0,200}fail|socket\.gaierror|(?:could not|couldn't|can't|cannot|unable to|failed to) resolve (?:host|address|server|'[\w.-]{1,253}')|could not translate host name|bad address '|host not found|Unknown (?:MySQL )?(?:server )?host\b|No resolvable bootstrap urls|name resolver error/i,
    examples: [
      'dial tcp: lookup db on 10.96.0.10:53: no such host',
      'Error: getaddrinfo ENOTFOUND db',
      'java.net.UnknownHostException: db',
      'socket.gaierror: [Errno -2] Name or service not known',
      'curl: (6) Could not resolve host: db',
      "wget: bad address 'db:8080'",
      'nginx: [emerg] host not found in upstream "db" in /etc/nginx/nginx.conf:9',
    ],
  },
  {
    means: 'login',
    serverPort: MYSQL,
    pattern: /Access denied for user|is not allowed to connect to this (?:MySQL|MariaDB) server/,
    examples: ["java.sql.SQLException: Access denied for user 'shop'@'192.0.2.7' (using password: YES)"],
  },
  {
    means: 'login',
    serverPort: POSTGRES,
    pattern:
      /password authentication failed|no pg_hba\.conf entry|no password supplied|role "[^"]{1,63}" does not exist/,
    examples: ['FATAL:  password authentication failed for user "shop"'],
  },
  {
    means: 'login',
    serverPort: REDIS,
    pattern: /\bNOAUTH\b|\bWRONGPASS\b|ERR invalid password|invalid username-password pair/,
    examples: ['NOAUTH Authentication required.', 'AUTH failed: WRONGPASS invalid username-password pair'],
  },
  {
    means: 'login',
    serverPort: AMQP,
    pattern: /ACCESS[_-]REFUSED/,
    examples: ['ACCESS_REFUSED - Login was refused using authentication mechanism PLAIN'],
  },
  {
    means: 'login',
    pattern:
      /authentication (?:failed|failure|required|error)|requires authentication|Authentication(?:Failed|Error|Failure)|SaslAuthenticationException|(?:unable|failed) to authenticate|Login failed for user|invalid credentials|bad auth\b|401 \(?Unauthorized|status code 401|401 Client Error|code = Unauthenticated|InvalidAccessKeyId|SignatureDoesNotMatch|is forbidden: User /i,
    examples: [
      'MongoServerError: Authentication failed.',
      "Login failed for user 'sa'.",
      'pods is forbidden: User "system:serviceaccount:shop:default" cannot list resource "pods"',
    ],
  },
  {
    means: 'overloaded',
    serverPort: MYSQL,
    pattern: /Too many connections|max_user_connections/,
    examples: ['ERROR 1040 (HY000): Too many connections'],
  },
  {
    means: 'overloaded',
    serverPort: POSTGRES,
    pattern:
      /too many clients already|remaining connection slots are reserved|too many connections for (?:role|database)/,
    examples: ['FATAL:  sorry, too many clients already'],
  },
  {
    means: 'overloaded',
    serverPort: REDIS,
    pattern: /max number of clients|OOM command not allowed/,
    examples: ['ERR max number of clients reached'],
  },
  {
    means: 'overloaded',
    pattern:
      /Too Many Requests|status code 429|code = ResourceExhausted|ThrottlingException|no more connections allowed/i,
    examples: ['urllib.error.HTTPError: HTTP Error 429: Too Many Requests'],
  },
  {
    means: 'tls',
    in: ANYWHERE,
    pattern:
      /x509: |certificate[ _]verify[ _]failed|PKIX path|SSLHandshakeException|unable to find valid certification path|self[- ]signed certificate|unable to (?:get local issuer|verify the first) certificate|certificate has expired|certificate of .{1,260} is not trusted|SSL certificate problem|remote certificate is invalid|SSL connection could not be established|wrong[ _]version[ _]number|remote error: tls:|tls: (?:failed|first record)|HTTP response to HTTPS client|ERR_TLS_CERT|does not support SSL|SSL is not enabled on the server|SSL routines/i,
    examples: [
      'tls: failed to verify certificate: x509: certificate signed by unknown authority',
      'ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed',
      'javax.net.ssl.SSLHandshakeException: PKIX path building failed',
      'curl: (60) SSL certificate problem: self-signed certificate',
    ],
  },
  {
    means: 'refused',
    in: ANYWHERE,
    pattern: /connection refused|ECONNREFUSED|actively refused|Connect call failed|curl: \(7\)/i,
    examples: [
      'dial tcp 192.0.2.9:5432: connect: connection refused',
      'Error: connect ECONNREFUSED 192.0.2.9:6379',
      "curl: (7) Failed to connect to localhost port 8080 after 0 ms: Couldn't connect to server",
      "wget: can't connect to remote host (127.0.0.1): Connection refused",
    ],
  },
  {
    means: 'refused',
    in: ['probe'],
    pattern:
      / - no response$|failed to connect service|Can't connect to (?:local )?(?:MySQL )?server|connection to server on socket .{1,200} failed|Could not connect to (?:Redis|Valkey)|unable to perform an operation on node/m,
    examples: [
      '/var/run/postgresql:5432 - no response',
      'timeout: failed to connect service ":8080" within 1s',
      "error: 'Can't connect to local MySQL server through socket '/run/mysqld/mysqld.sock' (2)'",
    ],
  },
  {
    means: 'unreachable',
    in: ANYWHERE,
    pattern: /No route to host|(?:Network|Host) is unreachable|E(?:HOST|NET)UNREACH|NoRouteToHostException/i,
    examples: ['connect: no route to host'],
  },
  {
    means: 'timed-out',
    in: ANYWHERE,
    pattern:
      /i\/o timeout|\bETIMEDOUT|system error: 110|(?:connect(?:ion)?|operation|read|download|request) timed out|timeout expired|Client\.Timeout|(?:Socket|Connect|Read)Timeout|handshake timeout|health rpc did not complete|curl: \(28\)|(?:timeout|timed out) (?:while )?(?:connecting|reading from|waiting for connection)/i,
    examples: [
      'dial tcp 10.96.0.1:443: i/o timeout',
      'java.net.SocketTimeoutException: Connect timed out',
      'connection to server at "db" (192.0.2.9), port 5432 failed: timeout expired',
      'curl: (28) Operation timed out after 1001 milliseconds with 0 bytes received',
      'timeout: health rpc did not complete within 1s',
    ],
  },
  {
    means: 'unreachable',
    serverPort: MYSQL,
    pattern: /Communications link failure|Can't connect to (?:MySQL )?server on/,
    examples: ['com.mysql.cj.exceptions.CJCommunicationsException: Communications link failure'],
  },
  {
    means: 'unreachable',
    serverPort: MONGODB,
    pattern:
      /ServerSelection(?:Timeout)?Error|MongoTimeoutException|MongoNetworkError|server selection (?:error|timeout)/,
    examples: ['MongoServerSelectionError: Server selection timed out after 30000 ms'],
  },
  {
    means: 'unreachable',
    pattern:
      /(?:could not|couldn't|cannot|can't|unable to|failed to|not possible to) (?:connect(?! to \(')|reach|establish a (?:new )?connection)|connection to .{1,200} (?:failed|refused|could not be established)|error connecting to|\bConnect(?:ion)?(?:Error|Exception)\b|code = Unavailable|NoBrokersAvailable|503 Server Error|status code 503|no healthy upstream|no live upstreams/i,
    examples: [
      'It was not possible to connect to the redis server(s).',
      'Connection to node -1 (kafka/192.0.2.9:9092) could not be established. Broker may not be available.',
    ],
  },
];
