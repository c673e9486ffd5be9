import { useId, type ReactNode } from 'react';
import { HANDLER_LABELS } from '@/lib/model/probe/describe-probe';
import { holdsExpression } from '@/lib/model/health-check/expression';
import { GRPC_MODES, HANDLER_TYPES, HTTP_PROTOCOLS, SCHEMES, type HandlerType } from '@/lib/model/probe/probe';
import type { Port } from '@/lib/model/kubernetes/records';
import { TextField } from '../ui/fields';
import { Segmented } from '../ui/segmented';
import { ChoiceField } from './choice-field';
import type { ProbeFormProps } from './form-props';
import { CommandFields, HeaderFields } from './list-fields';

/** The API server accepts both of these, and the probe then never works. */
function portHint(typed: string, ports: Port[]): string | undefined {
  if (holdsExpression(typed)) return 'This is an expression, so its value is unknown.';
  // A declared port that is an expression has no number here, and may be any.
  if (ports.some(({ name, port }) => holdsExpression(name) || !port)) return undefined;
  if (ports.some(({ name, port }) => typed === name || typed === String(port))) return undefined;
  if (!/^\d+$/.test(typed)) return 'No port has this name, so the probe cannot run.';
  return ports.length > 0 ? 'The container does not declare this port.' : undefined;
}

function pathHint(path: string): string | undefined {
  if (/^\/?https?:\/\//i.test(path)) return 'Enter only the path. The scheme, host and port have their own fields.';
  return path === path.trim() ? undefined : 'The space at its start or end is sent as part of the path.';
}

export function HandlerFields({ ports, ...form }: ProbeFormProps & { ports: Port[] }): ReactNode {
  const { draft, problemOf, onChange } = form;
  const { handler } = draft;
  const portListId = useId();
  const switchTo = (next: HandlerType): void => {
    // gRPC takes no port name.
    const named = next === 'grpc' ? ports.find(({ name }) => name === draft.port) : undefined;
    onChange({ handler: next, port: named ? String(named.port) : draft.port });
  };
  return (
    <>
      <Segmented
        label="Handler"
        value={handler}
        options={HANDLER_TYPES.map((type) => [type, HANDLER_LABELS[type]])}
        onChange={switchTo}
      />
      {handler === 'exec' ? (
        <CommandFields {...form} />
      ) : (
        <div className="grid grid-cols-2 items-start gap-3">
          {handler === 'httpGet' && (
            <TextField
              label="Path"
              placeholder="/"
              value={draft.path}
              hint={pathHint(draft.path)}
              onChange={(path) => onChange({ path })}
            />
          )}
          <TextField
            label="Port"
            list={portListId}
            value={draft.port}
            problem={problemOf(`${handler}.port`)}
            hint={portHint(draft.port.trim(), ports)}
            onChange={(port) => onChange({ port })}
          />
          <datalist id={portListId}>
            {ports.map(({ name, port }, index) => (
              <option key={index} value={handler === 'grpc' ? port : (name ?? port)} />
            ))}
          </datalist>
          {handler === 'httpGet' && (
            <ChoiceField
              label="Scheme"
              value={draft.scheme || 'HTTP'}
              choices={SCHEMES}
              problem={problemOf('httpGet.scheme')}
              onChange={(scheme) => onChange({ scheme })}
            />
          )}
          {handler === 'grpc' ? (
            <TextField
              label="Service"
              placeholder="the whole server"
              value={draft.service}
              onChange={(service) => onChange({ service })}
            />
          ) : (
            <TextField
              label="Host"
              placeholder="the pod's IP"
              value={draft.host}
              problem={problemOf(`${handler}.host`)}
              onChange={(host) => onChange({ host })}
            />
          )}
          {/* Most clusters refuse these two fields, so each is offered only where the probe has it. */}
          {handler === 'httpGet' && draft.protocol && (
            <ChoiceField
              label="Protocol"
              value={draft.protocol}
              choices={HTTP_PROTOCOLS}
              problem={problemOf('httpGet.protocol')}
              onChange={(protocol) => onChange({ protocol })}
            />
          )}
          {handler === 'grpc' && draft.mode && (
            <ChoiceField
              label="Mode"
              value={draft.mode}
              choices={GRPC_MODES}
              problem={problemOf('grpc.mode')}
              onChange={(mode) => onChange({ mode })}
            />
          )}
        </div>
      )}
      {handler === 'httpGet' && <HeaderFields {...form} />}
    </>
  );
}
