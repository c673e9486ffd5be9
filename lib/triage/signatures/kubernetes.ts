import type { Signature } from './signature';

const KUBERNETES: Signature['in'] = ['kubernetes'];

/** What the kubelet, the runtime and registries say of a pod that cannot start. */
export const KUBERNETES_SIGNATURES: Signature[] = [
  {
    means: 'missing-object',
    in: KUBERNETES,
    pattern: /(?<name>(?:secret|configmap|persistentvolumeclaim) "[^"]{1,253}") not found/,
    examples: ['MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found'],
  },
  {
    means: 'missing-object',
    in: KUBERNETES,
    pattern:
      /couldn't find (?<name>key \S{1,253} in (?:Secret|ConfigMap) \S{1,320})|references non-existent \w{1,9} key/,
    examples: ["couldn't find key url in ConfigMap shop/web"],
  },
  {
    // The kubelet's summary, which follows the event that gives the reason.
    means: 'harmless',
    in: KUBERNETES,
    pattern: /^Unable to attach or mount volumes: .{0,2000}(?:waiting for the condition|deadline exceeded)$/,
    examples: ['Unable to attach or mount volumes: unmounted volumes=[data]: timed out waiting for the condition'],
  },
  {
    means: 'rate-limit',
    in: KUBERNETES,
    pattern: /toomanyrequests|Too Many Requests|pull QPS exceeded|pull rate limit/i,
    examples: ['429 Too Many Requests - Server message: toomanyrequests: You have reached your pull rate limit.'],
  },
  {
    means: 'login',
    in: KUBERNETES,
    pattern:
      /pull access denied|401 Unauthorized|403 Forbidden|unauthorized:|denied:|authorization failed|failed to authorize(?!.{0,400}dial tcp)|no basic auth credentials|authentication required/i,
    examples: [
      'pull access denied, repository does not exist or may require authorization',
      'failed to authorize: failed to fetch anonymous token: unexpected status: 401 Unauthorized',
    ],
  },
  {
    means: 'not-found',
    in: KUBERNETES,
    pattern:
      /code = NotFound|: not found$|manifest (?:unknown|for .{1,400} not found)|name unknown|no match(?:ing manifest)? for (?:platform|linux)|invalid reference format|is not present with pull policy of Never/,
    examples: ['failed to resolve reference "example.com/web:9": example.com/web:9: not found'],
  },
];
