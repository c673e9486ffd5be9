import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ExportFile as File } from '@/lib/model/api/export';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { download } from './download';

export function ExportFile({ file }: { file: File }): ReactNode {
  const { name, text } = file;
  return (
    <li aria-label={name} className="overflow-hidden first:rounded-t-lg last:rounded-b-lg">
      <div className="flex items-center gap-1 py-1.5 pr-2 pl-3">
        <code className="mr-auto min-w-0 text-xs font-medium wrap-anywhere">{name}</code>
        <CopyButton text={text} label={`Copy ${name}`} />
        <Button small variant="quiet" icon={Download} aria-label={`Download ${name}`} onClick={() => download(file)}>
          Download
        </Button>
      </div>
      <pre
        role="group"
        aria-label={`Text of ${name}`}
        tabIndex={0}
        className="max-h-96 overflow-auto bg-sunken px-3 py-2 text-xs/5 -outline-offset-2"
      >
        {text}
      </pre>
    </li>
  );
}
