// `lab-runtime SOCKET`: the container runtime that the lab's kubelet talks to. It reads cri.proto from the working folder.
import { Server, ServerCredentials, type handleUnaryCall, type ServiceDefinition } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { imageService } from '../runtime/image-service';
import { runtimeService } from '../runtime/runtime-service';

/** Each method names its own request type, which cri.proto guarantees. */
type Method = (request: never) => unknown;

function asHandler(method: Method): handleUnaryCall<unknown, unknown> {
  return (call, reply) => {
    Promise.resolve(call.request as never)
      .then(method)
      .then((value) => reply(null, value ?? {}), reply);
  };
}

const definitions = loadSync('cri.proto', { defaults: true, longs: Number });
const services: Record<string, Record<string, Method>> = { RuntimeService: runtimeService, ImageService: imageService };

const server = new Server();
for (const [name, methods] of Object.entries(services)) {
  const handlers = Object.fromEntries(Object.entries(methods).map(([rpc, method]) => [rpc, asHandler(method)]));
  server.addService(definitions[`runtime.v1.${name}`] as ServiceDefinition, handlers);
}
server.bindAsync(`unix://${process.argv[2]}`, ServerCredentials.createInsecure(), (error) => {
  if (error) throw error;
});
