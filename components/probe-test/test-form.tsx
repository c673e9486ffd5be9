import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Timer } from 'lucide-react';
import dynamic from 'next/dynamic';
import { useId, useState, type ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { isProbedeckError } from '@/lib/model/api/errors';
import type { TestRequest } from '@/lib/model/api/requests';
import { portOf, SCHEMES, type Probe, type ProbeType } from '@/lib/model/probe/probe';
import { MAX_SAMPLES, type ProbeTests } from '@/lib/model/probe/probe-test';
import { protocolProblem, testPathProblem, type HttpEndpoint } from '@/lib/model/probe/test-endpoint';
import { post } from '../api/client';
import { Button } from '../ui/button';
import { LabelledSelect, TextField } from '../ui/fields';
import { Notice } from '../ui/notice';
import { Segmented } from '../ui/segmented';

const ExecDialog = dynamic(() => import('./exec-dialog'));

interface TestFormProps {
  container: ContainerDetail;
  type: ProbeType;
  probe: Probe;
  /** Undefined until they are known. With null they could not be read, and the server decides. */
  permissions: Pick<ProbeTests, 'access' | 'routes'> | null | undefined;
  /** The choice of probe, which comes first in the row. */
  children: ReactNode;
}

function describeTest({ httpGet, grpc, exec }: Probe, overHttp: boolean, hasPorts: boolean): string {
  if (overHttp)
    return `Sends up to ${MAX_SAMPLES} timed HTTP requests to one pod through the API server, and waits 20 s or more for each.`;
  if (httpGet) return 'Enter a path.';
  const what = exec
    ? "Runs the probe's command in one pod and times it, after you confirm."
    : `${grpc ? 'Times calls of the gRPC health service' : 'Connects to the port'} in one pod, through port-forwarding.`;
  return hasPorts ? `${what} To test an HTTP endpoint instead, enter its path.` : what;
}

export function TestForm({ container: { id, ports }, type, probe, permissions, children }: TestFormProps): ReactNode {
  const noteId = useId();
  const client = useQueryClient();
  const choices = [...new Set([portOf(probe, ports), ...ports.map(({ port }) => port)])].flatMap((port) =>
    port ? String(port) : [],
  );
  const { httpGet } = probe;
  const ownScheme = httpGet?.scheme === 'HTTPS' ? 'HTTPS' : 'HTTP';
  const ownPath = httpGet ? (httpGet.path ?? '').replace(/^\/?/, '/') : '';
  const [scheme, setScheme] = useState<HttpEndpoint['scheme']>(ownScheme);
  const [port, setPort] = useState(choices[0] ?? '');
  const [path, setPath] = useState(ownPath);

  const overHttp = path !== '';
  const usesPort = overHttp || !probe.exec;
  const asProbed =
    path === ownPath && (!overHttp || scheme === ownScheme) && (!usesPort || Number(port) === portOf(probe, ports));
  const request: TestRequest = {
    probe: type,
    scheme: overHttp ? scheme : undefined,
    port: usesPort ? Number(port) : undefined,
    // The probe's own path may be masked, so it is never sent back.
    path: path === ownPath ? undefined : path,
  };
  const { mutate, reset, isPending, error } = useMutation({
    mutationFn: (body: TestRequest) => post(`containers/${id}/tests`, body),
    onSuccess: () => client.invalidateQueries({ queryKey: ['tests', id] }),
  });
  const toConfirm = isProbedeckError(error) ? error.details.exec : undefined;

  const problem = path === ownPath || !overHttp ? undefined : (testPathProblem(path) ?? undefined);
  const access = overHttp || httpGet ? permissions?.access : permissions?.routes?.[probe.exec ? 'exec' : 'portforward'];
  const obstacle =
    (access?.allowed === false ? access.reason : protocolProblem(probe)) ??
    (usesPort && choices.length === 0 ? 'The container declares no port to test.' : null);
  const ready = permissions !== undefined && !obstacle && !problem && (overHttp || !httpGet);
  return (
    <form
      className="flex flex-col gap-2 px-4 py-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (ready) mutate(request);
      }}
    >
      <div className="flex flex-wrap items-start gap-3">
        {children}
        {(overHttp || httpGet) && (
          <Segmented<HttpEndpoint['scheme']>
            label="Scheme"
            value={scheme}
            options={SCHEMES.map((each) => [each, each])}
            onChange={setScheme}
          />
        )}
        {usesPort && choices.length > 0 && (
          <LabelledSelect
            label="Port"
            value={port}
            options={choices.map((choice) => [choice, choice])}
            onChange={setPort}
          />
        )}
        {choices.length > 0 && (
          <TextField
            label={httpGet ? 'Path' : 'HTTP path (optional)'}
            className="w-full sm:w-64"
            value={path}
            problem={problem}
            onChange={setPath}
          />
        )}
        <Button
          type="submit"
          icon={Timer}
          className="sm:mt-5"
          disabled={!ready}
          busy={isPending}
          aria-describedby={noteId}
        >
          {asProbed ? 'Test this probe' : 'Test this endpoint'}
        </Button>
      </div>
      <p id={noteId} className="text-xs text-muted">
        {obstacle ?? describeTest(probe, overHttp, choices.length > 0)}
      </p>
      {toConfirm && (
        <ExecDialog
          exec={toConfirm}
          onCancel={reset}
          onConfirm={() => mutate({ probe: type, pod: toConfirm.pod, confirm: true })}
        />
      )}
      {error && !toConfirm && (
        <Notice role="alert" tone="bad">
          {error.message}
        </Notice>
      )}
    </form>
  );
}
