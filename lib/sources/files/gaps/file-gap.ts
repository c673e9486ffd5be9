import type { FileProblem } from '../../../formats/format';
import { formatLocation } from '../../../model/files/location';
import type { Gap } from '../../../model/api/status';

function gapOf(opening: string, file: string, { line, reason }: FileProblem, subject?: string): Gap {
  const place = line === null ? file : formatLocation({ file, line });
  const message = `${opening} ${subject ? `${subject} in ` : ''}${place}: ${reason}.`;
  return { code: 'unreadable', message, file, ...(line !== null && { line }) };
}

/** `subject` names one object of the file, where only that is lost. */
export function gapIn(file: string, problem: FileProblem, subject?: string): Gap {
  return gapOf('Cannot read', file, problem, subject);
}

/** For something that has no fault, and is in a form that is not read. */
export function unreadIn(file: string, problem: FileProblem, subject?: string): Gap {
  return gapOf('Did not read', file, problem, subject);
}

/** `subject` is what was to be rendered, and the file is where its fault lies. */
export function unrenderedIn(file: string, { line, reason }: FileProblem, subject: string): Gap {
  const message = `Cannot render ${subject} (${line === null ? file : formatLocation({ file, line })}): ${reason}.`;
  return { code: 'unreadable', message, file, ...(line !== null && { line }) };
}
