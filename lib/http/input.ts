import type * as z from 'zod';
import { ProbedeckError } from '../model/api/errors';
import { truncate } from '../model/text/format';

const MAX_BODY_KIB = 256;

function parse<Value>(schema: z.ZodType<Value>, input: unknown, subject: string): Value {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const issues = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new ProbedeckError('bad-request', truncate(`The ${subject} is not valid. ${issues.join('; ')}.`, 1000));
}

/** An empty parameter, as in `?namespace=&q=`, is an absent one. */
export function readQuery<Value>(request: Request, schema: z.ZodType<Value>): Value {
  const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== '');
  return parse(schema, Object.fromEntries(given), 'query');
}

async function readBytes({ body, headers }: Request): Promise<Buffer> {
  const refuseAbove = (size: number): void => {
    if (size > MAX_BODY_KIB * 1024)
      throw new ProbedeckError('too-large', `A request body may be ${MAX_BODY_KIB} KiB at most.`);
  };
  refuseAbove(Number(headers.get('content-length')));
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    refuseAbove((size += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** An empty body is an empty object. */
export async function readBody<Value>(request: Request, schema: z.ZodType<Value>): Promise<Value> {
  const text = new TextDecoder().decode(await readBytes(request)).trim() || '{}';
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new ProbedeckError('bad-request', 'The body is not JSON.', { cause });
  }
  return parse(schema, json, 'body');
}
