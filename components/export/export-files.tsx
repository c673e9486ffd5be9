import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { EXPORT_FORMATS, type Export, type ExportFormat } from '@/lib/model/api/export';
import { get, post } from '../api/client';
import { LabelledSelect } from '../ui/fields';
import { LoadError } from '../ui/load-error';
import { LongList } from '../ui/long-list';
import { Notice } from '../ui/notice';
import { Skeleton } from '../ui/skeleton';
import { ExportFile } from './export-file';

export interface ExportRequest {
  /** The route, without its "/export". */
  path: string;
  /** The request body, for a change that has not been applied. */
  body?: object;
  /** Hides the choice of format. */
  fixedFormat?: boolean;
}

const FORMAT_OPTIONS = EXPORT_FORMATS.map(({ id, label }) => [id, label] as const);

function Sentences({ label, sentences }: { label: string; sentences: string[] }): ReactNode {
  return (
    <ul aria-label={label} className="flex list-disc flex-col gap-1 pl-4 wrap-anywhere">
      {sentences.map((sentence) => (
        <li key={sentence}>{sentence}</li>
      ))}
    </ul>
  );
}

function Result({ result: { files, notes, unsupported } }: { result: Export }): ReactNode {
  return (
    <>
      {unsupported.length > 0 && (
        <Notice tone="warn">
          <p className="mb-1 font-medium">
            {files.length > 0 ? 'Not in this export' : 'This format cannot express the change'}
          </p>
          <Sentences label="Not in this export" sentences={unsupported} />
        </Notice>
      )}
      {files.length > 0 && (
        <LongList label="Files" items={files}>
          {(file) => <ExportFile key={file.name} file={file} />}
        </LongList>
      )}
      {notes.length > 0 && (
        <div className="text-muted">
          <Sentences label="Notes" sentences={notes} />
        </div>
      )}
    </>
  );
}

/** It opens with the format that the server detects for the source. */
export function ExportFiles({ path, body, fixedFormat }: ExportRequest): ReactNode {
  const [chosen, setChosen] = useState<ExportFormat | null>(null);
  const { data, error, refetch } = useQuery({
    queryKey: ['export', path, body, chosen],
    queryFn: ({ signal }) => {
      const address = `${path}/export${chosen ? `?format=${chosen}` : ''}`;
      return body ? post<Export>(address, body, signal) : get<Export>(address, signal);
    },
    gcTime: 0,
  });
  const format = chosen ?? data?.format ?? '';
  return (
    <>
      {(format || error) && !fixedFormat && (
        <LabelledSelect<ExportFormat | ''>
          label="Format"
          value={format}
          options={format ? FORMAT_OPTIONS : [['', 'Choose another format'], ...FORMAT_OPTIONS]}
          onChange={(picked) => setChosen(picked || null)}
        />
      )}
      {data && <Result result={data} />}
      {!data &&
        (error ? <LoadError error={error} onRetry={refetch} /> : <Skeleton rows={3} label="Generating the export" />)}
    </>
  );
}
