/** Where an app says that it listens. "localhost" proves little: many print it whatever they are bound to. */
export interface Listener {
  port: number;
  on: 'loopback' | 'localhost' | 'reachable' | 'unsaid';
}

/** What a log gives away. Only these facts leave it, never its text. */
export interface LogClues {
  listeners: Listener[];
  outOfMemory: boolean;
  endsInError: boolean;
}

const LONGEST_LINE = 500;
const ANNOUNCES =
  /\b(listen\w*|bound|bind\w*|serving|running (?:on|at)|start\w+ .{0,40}?(?:server(?:connector)?|on port)|server .{0,20}?start\w+|accepting connections)\b/i;
/** A client that names the server it calls, and a server that could not listen, announce nothing. */
const NOT_A_LISTENER = /\b(connect(ing|ed)? to|dial\w*|upstream|fail\w*|error|cannot|unable|in use|debugger)\b/i;
/** A bare ":8080" is an address, but not after a JSON key or a bracket. */
const ADDRESS =
  /(?<![\w.:-])(\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:]{2,39}\]|localhost|\*|\+|::|(?<![\w-]"|[\])]))(?<!\d[T ]\d\d):(\d{2,5})\b(?![:.]\d)/gi;
const WORDED_PORT = /(?:"?(\d{1,3}(?:\.\d{1,3}){3})"?,? )?\bport(?:\(s\))?"?[ :=]{1,3}(\d{2,5})\b/gi;
const OUT_OF_MEMORY =
  /\bOutOfMemory(Error|Exception)|heap out of memory|runtime: out of memory|\bMemoryError\b|std::bad_alloc/;
const ERROR = /\b(fatal|panic|exception|traceback|error|segmentation fault)\b|\w(error|exception):/i;
const COLOUR = /\p{Cc}\[[\d;]*m/gu;

function placeOf(host: string | undefined): Listener['on'] {
  if (host === undefined) return 'unsaid';
  if (host.toLowerCase() === 'localhost') return 'localhost';
  return host.startsWith('127.') || host === '[::1]' ? 'loopback' : 'reachable';
}

function listenersIn(line: string): Listener[] {
  if (!ANNOUNCES.test(line) || NOT_A_LISTENER.test(line)) return [];
  return [...line.matchAll(ADDRESS), ...line.matchAll(WORDED_PORT)]
    .map(([, host, port]) => ({ port: Number(port), on: placeOf(host) }))
    .filter(({ port }) => port >= 1 && port <= 65535);
}

export function readLogClues(log: string): LogClues {
  const lines = log
    .trimEnd()
    .split('\n')
    .map((line) => line.slice(0, LONGEST_LINE).replace(COLOUR, ''));
  const listeners = new Map(
    lines.flatMap(listenersIn).map((listener) => [`${listener.on} ${listener.port}`, listener]),
  );
  return {
    listeners: [...listeners.values()],
    outOfMemory: lines.slice(-50).some((line) => OUT_OF_MEMORY.test(line)),
    endsInError: lines.slice(-5).some((line) => ERROR.test(line)),
  };
}
