import { expect, it, vi } from 'vitest';
import { serve } from '@/e2e/support/prometheus';
import { onTestFinished } from '@/scripts/test-cleanup';
import { ApiClient } from './client/api-client';
import { ClusterWriter } from './cluster-writer';

const TARGET = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'web' };
const DENIAL = 'admission webhook "policy.example.com" denied the request: the latest tag is not allowed';

// The lab's API server has a network of its own, and cannot call a test's webhook.
it.each([[403, 'forbidden'], ...[400, 401, 404, 409, 422, 429, 500].map((status) => [status, 'rejected'])])(
  "reads an admission webhook's denial with status %i as %s",
  async (status, code) => {
    const { url, stop } = await serve((_, response) =>
      response.writeHead(status).end(JSON.stringify({ message: DENIAL })),
    );
    onTestFinished(stop);
    const credentials = { requestOptions: async () => ({}), rejected: vi.fn() };
    const writer = new ClusterWriter(new ApiClient({ context: 'prod', server: new URL(url) }, credentials));
    await expect(writer.patch(TARGET, [], { dryRun: false })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(DENIAL),
    });
    expect(credentials.rejected).not.toHaveBeenCalled();
  },
);
