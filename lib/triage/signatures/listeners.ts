import { uniqueBy } from '../../model/collections/some';

/** Where an app says that it listens. "localhost" proves little: many print it whatever they are bound to. */
export interface Listener {
  port: number;
  on: 'loopback' | 'localhost' | 'ipv4' | 'reachable' | 'unsaid';
}

const MAX_LINE_LENGTH = 500;
const ANNOUNCES =
  /\b(listen\w*|bound|bind\w*|serving|running (?:on|at)|start\w+ .{0,40}?(?:server(?:connector)?|on port)|server .{0,20}?start\w+|accepting connections)\b/i;
/** A client that names the server it calls, and a server that could not listen, announce nothing. */
const NOT_A_LISTENER =
  /\b(connect(ing|ed)? to|dial\w*|upstream|fail\w*|error|cannot|unable|in use|already|another|debugger|jdbc)\b/i;
/** A bare ":8080" is an address, but not after a JSON key or a bracket. */
const ADDRESS =
  /(?<![\w.:-])(?<host>\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:]{2,39}\]|localhost|\*|\+|::|(?<![\w-]"|[\])]))(?<!\d[T ]\d\d):(?<port>\d{2,5})\b(?![:.]\d)/gi;
const WORDED_PORT = /(?:"?(?<host>\d{1,3}(?:\.\d{1,3}){3})"?,? )?\bport(?:\(s\))?"?[ :=]{1,3}(?<port>\d{2,5})\b/gi;
const BARE_PORT = /\blistening on (?<port>\d{2,5})\b(?![.:]\d)/gi;

function placeOf(host: string | undefined): Listener['on'] {
  if (host === undefined) return 'unsaid';
  if (host.toLowerCase() === 'localhost') return 'localhost';
  if (host.startsWith('127.') || host === '[::1]') return 'loopback';
  return host === '0.0.0.0' ? 'ipv4' : 'reachable';
}

function listenersOn(line: string): Listener[] {
  if (!ANNOUNCES.test(line) || NOT_A_LISTENER.test(line)) return [];
  return [ADDRESS, WORDED_PORT, BARE_PORT]
    .flatMap((pattern) => [...line.matchAll(pattern)])
    .map(({ groups: { host, port } = {} }) => ({ port: Number(port), on: placeOf(host) }))
    .filter(({ port }) => port >= 1 && port <= 65535);
}

export function listenersIn(lines: string[]): Listener[] {
  const listeners = lines.flatMap((line) => listenersOn(line.slice(0, MAX_LINE_LENGTH)));
  return uniqueBy(listeners, (listener) => listener);
}
