const PROXIES = ['istio-proxy', 'linkerd-proxy'];

export function isMeshProxy({ name }: { name: string }): boolean {
  return PROXIES.includes(name);
}
