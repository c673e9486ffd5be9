export interface Address {
  host?: string;
  port?: number;
}

const HOST = String.raw`(?<host>[a-z\d][a-z\d.-]{0,252}|\[[\da-f:]{2,39}\])`;
const PORT = String.raw`(?<port>\d{2,5})`;
/** A place in source code and a field of a record look like an address too. */
const NOT_A_HOST =
  /^(?:[\d-]+|\d[\d-]*t\d+|pid|line|code|status|errno|port|error|.*\.(?:go|py|[cm]?js|ts|java|kt|rb|php|cs|rs|cc?|cpp|erl|ex|conf|cfg|ya?ml|sh))$/;

/** Those that say which word is the host come first: a failed lookup also names the DNS server that it asked. */
const FORMS = [
  String.raw`(?:lookup|ENOTFOUND|EAI_AGAIN|UnknownHostException:|getaddrinfo for(?: host)?|host name|resolve host(?: address|:)?|resolve address|(?:can't|Failed to) resolve|^Resolving|bad address|server host|in upstream) ["'‘]?${HOST}(?:(?::|" port )${PORT})?`,
  String.raw`server at "${HOST}"(?: \([^)]{1,45}\))?, port ${PORT}`,
  String.raw`host='${HOST}', port=${PORT}`,
  String.raw`\bto ${HOST}(?: \([^)]{1,45}\))? port ${PORT}`,
  String.raw`remote host \(${HOST}\)`,
  String.raw`address=\(host=${HOST}\)\(port=${PORT}`,
  String.raw`server (?:on|at) '${HOST}(?::${PORT})?'`,
  String.raw`Connect call failed \('${HOST}', ${PORT}`,
  String.raw`://(?:[^\s/@]{0,256}@)?${HOST}(?::${PORT})?`,
  String.raw`(?<![\w./:-])${HOST}(?:/[\d.]{7,15}|/<unresolved>)?:${PORT}(?!\d|[.:]\d|->)`,
].map((source) => new RegExp(source, 'g'));

/** What a line says was called. */
export function addressIn(line: string): Address {
  for (const form of FORMS) {
    for (const { groups: { host = '', port } = {} } of line.matchAll(form)) {
      if (!NOT_A_HOST.test(host)) return { host: host.replace(/\.$/, ''), ...(port && { port: Number(port) }) };
    }
  }
  return {};
}

export function isIpAddress(host: string): boolean {
  return /^[\d.]+$|^\[/.test(host);
}
