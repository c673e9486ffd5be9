import { spawn } from 'node:child_process';
import open from 'open';
import { expect, it, vi } from 'vitest';
import { openBrowser } from './open-browser';

vi.mock('open');

it('outlives a launcher that is not installed', async () => {
  const launcher = spawn('/nonexistent/xdg-open');
  vi.mocked(open).mockResolvedValue(launcher);
  await openBrowser('http://127.0.0.1');
  expect(() => launcher.emit('error', new Error('ENOENT'))).not.toThrow();
});
