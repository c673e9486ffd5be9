import open from 'open';

/** With no browser to open, the address in the terminal is all that is needed. */
export async function openBrowser(address: string): Promise<void> {
  // A launcher that is not installed is reported by an event, which nobody else listens for.
  const launcher = await open(address).catch(() => null);
  launcher?.on('error', () => {});
}
