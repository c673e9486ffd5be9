import type { FileProblem } from '../../formats/format';
import { formatLocation } from '../../model/location';
import type { Gap } from '../../model/status';

/** `subject` names one object of the file, where only that is lost. */
export function gapIn(file: string, { line, reason }: FileProblem, subject?: string): Gap {
  const place = line === null ? file : formatLocation({ file, line });
  const message = `Cannot read ${subject ? `${subject} in ` : ''}${place}: ${reason}.`;
  return { code: 'unreadable', message, file, ...(line !== null && { line }) };
}
