import type { ServerResponse } from 'node:http';
import { gzipSync } from 'node:zlib';
import { MAX_LINE_LENGTH } from '../../lib/sources/cluster/client/json-lines';
import type { SeenRequest } from './api-proxy';
import { isList, isOf, isWatch, type Fault } from './faulty-link';

/** Four bytes long, and in every object that the tests of faults write. */
export const WIDE_CHARACTER = '🩺';

const EXPIRED = { kind: 'Status', code: 410, reason: 'Expired', message: 'too old resource version' };

function answer(response: ServerResponse, status: number, body: string | Buffer, headers = {}): true {
  response.writeHead(status, headers).end(body);
  return true;
}

const hold = (lifted: Promise<void>) => lifted.then(() => true);

/** Open connections never speak again, and new requests wait. */
export function silence(only?: Fault['only']): Fault {
  return { only, open: 'silenced', intercept: (_, __, lifted) => hold(lifted) };
}

export function refusal(status: number, headers: (response: ServerResponse) => object = () => ({})): Fault {
  return { intercept: (_, response) => answer(response, status, '<html>Sorry</html>', headers(response)) };
}

/** A proxy that gives up either resets the connection or ends the reply as if it were whole. */
export function cutInCharacter(how: 'reset' | 'end'): Fault {
  return {
    open: 'kept',
    spoil(chunk, response) {
      const at = chunk.indexOf(WIDE_CHARACTER);
      if (at >= 0)
        response.write(chunk.subarray(0, at + 2), () => (how === 'end' ? response.end() : response.destroy()));
      return at >= 0;
    },
  };
}

/** Each watch of pods gets it, and their lists wait. */
export function endlessLine(): Fault {
  const line = Buffer.alloc(MAX_LINE_LENGTH + 1, 'x');
  return {
    only: isOf('pods'),
    intercept(request, response, lifted) {
      if (isList(request)) return hold(lifted);
      response.writeHead(200).write(line);
      return true;
    },
  };
}

/** Every watch is told that its version is gone. The lists that follow wait, unless `onList` deals with them. */
export function compaction(onList: NonNullable<Fault['intercept']> = (_, __, lifted) => hold(lifted)): Fault {
  return {
    intercept(request, response, lifted) {
      if (isWatch(request)) return answer(response, 200, `${JSON.stringify({ type: 'ERROR', object: EXPIRED })}\n`);
      return isList(request) && onList(request, response, lifted);
    },
  };
}

export function cutGzippedList(): Fault {
  const gzipped = gzipSync(JSON.stringify({ metadata: { resourceVersion: '1' }, items: [] }));
  return compaction((_, response) => answer(response, 200, gzipped.subarray(0, -12), { 'content-encoding': 'gzip' }));
}

const isLaterPage = ({ query }: SeenRequest) => query.has('continue');

export function expiringPages(): Fault {
  return {
    open: 'kept',
    only: isLaterPage,
    intercept: (_, response) => answer(response, 410, JSON.stringify(EXPIRED)),
  };
}

export function failingPages(): Fault {
  return { ...refusal(503), open: 'kept', only: isLaterPage };
}
