import { connect } from 'node:http2';
import type { Duplex } from 'node:stream';
import { create, createFileRegistry, type DescMessage, type DescMethodUnary } from '@bufbuild/protobuf';
import { FieldDescriptorProto_Type as FieldType, FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt';
import { Code, ConnectError } from '@connectrpc/connect';
import { createGrpcTransport, type GrpcTransportOptions } from '@connectrpc/connect-node';
import type { PodReply } from '../../source';
import { USER_AGENT } from './http-probe';

// Connect, since @grpc/grpc-js can only dial an address, and that would take a local port that others could use too.

const SERVING_STATUSES = ['UNKNOWN', 'SERVING', 'NOT_SERVING', 'SERVICE_UNKNOWN'];
const MAX_RESPONSE_BYTES = 64 * 1024;

const HEALTH_FILE = create(FileDescriptorProtoSchema, {
  name: 'health.proto',
  package: 'grpc.health.v1',
  syntax: 'proto3',
  messageType: [
    { name: 'Request', field: [{ name: 'service', number: 1, type: FieldType.STRING }] },
    { name: 'Response', field: [{ name: 'status', number: 1, type: FieldType.INT32 }] },
  ],
  service: [
    {
      name: 'Health',
      method: [{ name: 'Check', inputType: '.grpc.health.v1.Request', outputType: '.grpc.health.v1.Response' }],
    },
  ],
});
const CHECK = createFileRegistry(HEALTH_FILE, () => undefined).getService('grpc.health.v1.Health')
  ?.methods[0] as DescMethodUnary<DescMessage, DescMessage>;

/** One call of the gRPC health service, on a connection that is open already. Rejects unless a gRPC server answers. */
export async function checkHealthOver(
  connection: Duplex,
  origin: string,
  service: string,
): Promise<Pick<PodReply, 'result' | 'grpcStatus'>> {
  // The library's own manager reconnects, and crashes the process on a protocol error that comes as it closes.
  const session = connect(origin, { createConnection: () => connection }).on('error', () => {});
  const sessionManager: GrpcTransportOptions['sessionManager'] = {
    authority: new URL(origin).origin,
    request: async (method, path, headers) =>
      session.request({ ...headers, ':method': method, ':path': path }).on('error', () => {}),
    notifyResponseByteRead() {},
  };
  const transport = createGrpcTransport({ baseUrl: origin, sessionManager, readMaxBytes: MAX_RESPONSE_BYTES });
  try {
    const { message } = await transport.unary(CHECK, undefined, undefined, { 'user-agent': USER_AGENT }, { service });
    const status = 'status' in message ? Number(message.status) : 0;
    return { result: 'grpc-status', grpcStatus: SERVING_STATUSES[status] ?? 'UNKNOWN' };
  } catch (error) {
    const { code, metadata } = ConnectError.from(error);
    if (!metadata.has('grpc-status')) throw error;
    return { result: 'grpc-status', grpcStatus: (Code[code] ?? 'Unknown').replace(/\B[A-Z]/g, '_$&').toUpperCase() };
  } finally {
    session.destroy();
  }
}
