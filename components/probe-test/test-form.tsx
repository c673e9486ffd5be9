import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Timer } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import type { Access, ContainerDetail } from '@/lib/model/api/container';
import { HANDLER_LABELS } from '@/lib/model/probe/describe-probe';
import { handlerTypeOf, portOf, SCHEMES, type Probe, type ProbeType } from '@/lib/model/probe/probe';
import { endpointOf, protocolProblem, testPathProblem, type Endpoint } from '@/lib/model/probe/probe-test';
import { post } from '../api/client';
import { Button } from '../ui/button';
import { LabelledSelect, TextField } from '../ui/fields';
import { Notice } from '../ui/notice';
import { Segmented } from '../ui/segmented';

interface TestFormProps {
  container: ContainerDetail;
  type: ProbeType;
  probe: Probe;
  access: Access | undefined;
  /** The choice of probe, which comes first in the row. */
  children: ReactNode;
}

export function TestForm({ container: { id, ports }, type, probe, access, children }: TestFormProps): ReactNode {
  const noteId = useId();
  const client = useQueryClient();
  const own = endpointOf(probe, ports);
  const choices = [...new Set([portOf(probe, ports), ...ports.map(({ port }) => port)])].flatMap((port) =>
    port ? String(port) : [],
  );
  const [scheme, setScheme] = useState(own?.scheme ?? 'HTTP');
  const [port, setPort] = useState(choices[0] ?? '');
  const [path, setPath] = useState(own?.path ?? probe.httpGet?.path ?? '');

  // The probe's own path may be masked, so it is never sent back.
  const ownPath = path === own?.path;
  const problem = ownPath || path === '' ? undefined : (testPathProblem(path) ?? undefined);
  const { mutate, isPending, error } = useMutation({
    mutationFn: () =>
      post(`containers/${id}/tests`, { probe: type, scheme, port: Number(port), path: ownPath ? undefined : path }),
    onSuccess: () => client.invalidateQueries({ queryKey: ['tests', id] }),
  });

  const protocolError = protocolProblem(probe);
  const note = (): string => {
    if (access?.allowed === false) return access.reason;
    if (protocolError) return protocolError;
    if (choices.length === 0) return 'The container declares no port, so it cannot be tested.';
    if (probe.httpGet)
      return 'Sends up to 10 timed requests to one pod through the API server, and waits 20 s or more for each.';
    return `${HANDLER_LABELS[handlerTypeOf(probe) ?? 'exec']} probes cannot be tested, because the API server proxies only HTTP. You can test an HTTP path to use instead.`;
  };
  const ready = access?.allowed && !protocolError && choices.length > 0 && path !== '' && !problem;
  return (
    <form
      className="flex flex-col gap-2 px-4 py-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (ready) mutate();
      }}
    >
      <div className="flex flex-wrap items-start gap-3">
        {children}
        <Segmented<Endpoint['scheme']>
          label="Scheme"
          value={scheme}
          options={SCHEMES.map((each) => [each, each])}
          onChange={setScheme}
        />
        {choices.length > 0 && (
          <LabelledSelect
            label="Port"
            value={port}
            options={choices.map((choice) => [choice, choice])}
            onChange={setPort}
          />
        )}
        <TextField label="Path" className="w-full sm:w-64" value={path} problem={problem} onChange={setPath} />
        <Button
          type="submit"
          icon={Timer}
          className="sm:mt-5"
          disabled={!ready}
          busy={isPending}
          aria-describedby={noteId}
        >
          {ownPath && scheme === own.scheme && port === String(own.port) ? 'Test this probe' : 'Test this endpoint'}
        </Button>
      </div>
      <p id={noteId} className="text-xs text-muted">
        {note()}
      </p>
      {error && (
        <Notice role="alert" tone="bad">
          {error.message}
        </Notice>
      )}
    </form>
  );
}
