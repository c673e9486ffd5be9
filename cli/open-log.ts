import { format } from 'node:util';
import { maskText } from '@/lib/model/masking/masking';
import { textLog, type Log, type LogFormat } from '@/lib/log/log';
import { printError } from './terminal';

export async function openLog(logFormat: LogFormat): Promise<Log> {
  if (logFormat === 'text') return textLog(printError);
  const { jsonLog, stackOf } = await import('@/lib/log/json-log');
  const log = jsonLog(process.env);
  // Next and Node tell of their own trouble on the console.
  for (const level of ['warn', 'error'] as const) {
    console[level] = (...parts: unknown[]): void =>
      log[level](maskText(format(...parts.map((part) => (part instanceof Error ? stackOf(part) : part)))));
  }
  return log;
}
