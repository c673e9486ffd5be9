import clsx from 'clsx';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { CONTROL_CLASSES, TextField } from '../ui/fields';
import type { ProbeFormProps } from './form-props';

export function HeaderFields({ draft: { headers }, problemOf, onChange }: ProbeFormProps): ReactNode {
  return (
    <div className="flex flex-col items-start gap-2">
      {headers.map((header, index) => (
        <div key={index} className="grid w-full grid-cols-[2fr_3fr_auto] items-start gap-2">
          <TextField
            label={`Header ${index + 1} name`}
            value={header.name}
            problem={problemOf(`httpGet.httpHeaders[${index}].name`)}
            onChange={(name) => onChange({ headers: headers.with(index, { ...header, name }) })}
          />
          <TextField
            label={`Header ${index + 1} value`}
            value={header.value}
            onChange={(value) => onChange({ headers: headers.with(index, { ...header, value }) })}
          />
          <Button
            variant="quiet"
            icon={X}
            className="mt-5"
            aria-label={`Remove header ${index + 1}`}
            onClick={() => onChange({ headers: headers.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <Button small icon={Plus} onClick={() => onChange({ headers: [...headers, { name: '', value: '' }] })}>
        Add header
      </Button>
    </div>
  );
}

export function CommandFields({ draft, problemOf, onChange }: ProbeFormProps): ReactNode {
  const command = draft.command.length > 0 ? draft.command : [''];
  const problem = problemOf('exec.command');
  return (
    <fieldset className="flex min-w-0 flex-col items-start gap-2">
      <legend className="mb-1 text-xs font-medium text-muted">
        Command, one argument per field. It does not run in a shell.
      </legend>
      {command.map((argument, index) => (
        <div key={index} className="flex w-full gap-2">
          <textarea
            aria-label={index === 0 ? 'Program' : `Argument ${index}`}
            aria-invalid={problem !== undefined}
            rows={1}
            spellCheck={false}
            value={argument}
            className={clsx(CONTROL_CLASSES, 'field-sizing-content max-h-48 flex-1 py-[5px] font-mono')}
            onChange={(event) => onChange({ command: command.with(index, event.target.value) })}
          />
          <Button
            variant="quiet"
            icon={X}
            aria-label={index === 0 ? 'Remove the program' : `Remove argument ${index}`}
            onClick={() => onChange({ command: command.toSpliced(index, 1) })}
          />
        </div>
      ))}
      {!problem && !command[0]?.trim() && (
        <p className="text-xs text-warn">The program is empty, so the probe cannot run.</p>
      )}
      {problem && <p className="text-xs text-bad">The command {problem}</p>}
      <Button small icon={Plus} onClick={() => onChange({ command: [...command, ''] })}>
        Add argument
      </Button>
    </fieldset>
  );
}
