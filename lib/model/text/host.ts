const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const LOOPBACK = new RegExp(String.raw`^(?:localhost|127(?:\.${OCTET}){3}|::1|\[::1\])$`, 'i');

/** Takes a name or an address. An IPv6 address may be in brackets. */
export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** Whether a call to this host stays on the caller's machine. Never ask it of an address to listen on: there, 0.0.0.0 is every interface. */
export function callsItself(host: string): boolean {
  return host === '0.0.0.0' || isLoopback(host);
}
