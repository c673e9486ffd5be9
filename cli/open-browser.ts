import open from 'open';

/** A failure is ignored, because the URL is also printed in the terminal. */
export async function openBrowser(address: string): Promise<void> {
  // A launcher that is not installed is reported by an event, which would crash the process if it had no listener.
  const launcher = await open(address).catch(() => null);
  launcher?.on('error', () => {});
}
