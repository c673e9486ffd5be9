import {
  handlerTypeOf,
  NUMBER_FIELDS,
  withHandler,
  type Handlers,
  type HandlerType,
  type HttpHeader,
  type NumberField,
  type Probe,
} from '@/lib/model/probe/probe';

/** A probe as it is typed. It keeps every handler's fields, so that switching back and forth loses nothing. */
export interface ProbeDraft extends Record<NumberField, string> {
  handler: HandlerType;
  port: string;
  host: string;
  path: string;
  scheme: string;
  protocol: string;
  headers: HttpHeader[];
  service: string;
  mode: string;
  command: string[];
}

export function toDraft(probe: Probe): ProbeDraft {
  const { httpGet, tcpSocket, grpc, exec } = probe;
  const numbers = Object.fromEntries(NUMBER_FIELDS.map((field) => [field, String(probe[field] ?? '')]));
  return {
    ...(numbers as Record<NumberField, string>),
    handler: handlerTypeOf(probe) ?? 'httpGet',
    port: String((httpGet ?? tcpSocket ?? grpc)?.port ?? ''),
    host: (httpGet ?? tcpSocket)?.host ?? '',
    path: httpGet?.path ?? '',
    scheme: httpGet?.scheme ?? '',
    protocol: httpGet?.protocol ?? '',
    headers: httpGet?.httpHeaders ?? [],
    service: grpc?.service ?? '',
    mode: grpc?.mode ?? '',
    command: exec?.command ?? [],
  };
}

/** What is not a number stays text, so that validation reports it. */
function numberOrText(typed: string): number | string | undefined {
  const text = typed.trim();
  return /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text || undefined;
}

/** An empty field is an absent one, unless it was empty to begin with. */
function textField(typed: string, original: string | undefined): string | undefined {
  return typed || (original === '' ? '' : undefined);
}

function handlerOf(draft: ProbeDraft, { httpGet, tcpSocket, grpc, exec }: Probe): Handlers {
  const port = numberOrText(draft.port);
  switch (draft.handler) {
    case 'httpGet':
      return {
        httpGet: {
          ...httpGet,
          port,
          host: textField(draft.host, httpGet?.host),
          path: textField(draft.path, httpGet?.path),
          scheme: textField(draft.scheme, httpGet?.scheme),
          protocol: textField(draft.protocol, httpGet?.protocol),
          httpHeaders: draft.headers.length > 0 ? draft.headers : undefined,
        },
      };
    case 'tcpSocket':
      return { tcpSocket: { ...tcpSocket, port, host: textField(draft.host, tcpSocket?.host) } };
    case 'grpc':
      return {
        grpc: {
          ...grpc,
          port,
          service: textField(draft.service, grpc?.service),
          mode: textField(draft.mode, grpc?.mode),
        },
      };
    case 'exec':
      return { exec: { ...exec, command: draft.command.some(Boolean) ? draft.command : [] } };
  }
}

/** Applied over the original probe, so that fields the form does not know are kept. */
export function fromDraft(draft: ProbeDraft, original: Probe | null, { keepHandler = false } = {}): Probe {
  const probe: Probe = keepHandler ? { ...original } : withHandler(original, handlerOf(draft, original ?? {}));
  for (const field of NUMBER_FIELDS) probe[field] = numberOrText(draft[field]);
  return JSON.parse(JSON.stringify(probe)) as Probe;
}
