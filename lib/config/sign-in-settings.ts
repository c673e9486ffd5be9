import * as z from 'zod';
import { isLoopback } from '../model/text/host';
import { isSafePrefix, type UserNaming } from './user-naming';

function isSafeIssuer(text: string): boolean {
  const url = URL.parse(text);
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
}

const nonEmpty = z.string().min(1, 'it is empty');
const headerName = z.string().regex(/^[\w-]+$/, 'it must be the name of a header');

const oidcSchema = z.strictObject({
  issuer: z.string().refine(isSafeIssuer, 'it must be an https address'),
  clientId: nonEmpty,
  scopes: z
    .array(z.string().regex(/^\S+$/, 'put each scope in its own list item'))
    .default(['openid', 'email', 'profile']),
  usernameClaim: nonEmpty.default('email'),
  groupsClaim: nonEmpty.default('groups'),
  sessionHours: z.number().positive().max(168).default(8),
});

const proxySchema = z.strictObject({
  userHeader: headerName.default('X-Forwarded-User'),
  groupsHeader: headerName.default('X-Forwarded-Groups'),
});

const ONE_METHOD = 'it needs exactly one of oidc and proxy';

export const signInSchema = z
  .strictObject(
    {
      prefix: z
        .string()
        .refine(
          isSafePrefix,
          'it must be 1 to 64 ASCII characters without spaces, and must not be able to form a name that starts with system:',
        )
        .default('probedeck:'),
      groups: z.array(nonEmpty).optional(),
      oidc: oidcSchema.optional(),
      proxy: proxySchema.optional(),
    },
    { error: ({ input }) => (input === null ? ONE_METHOD : undefined) },
  )
  .transform(({ oidc, proxy, ...naming }, context): SignInSettings => {
    if (oidc && !proxy) return { method: 'oidc', ...naming, ...oidc };
    if (proxy && !oidc) return { method: 'proxy', ...naming, ...proxy };
    context.addIssue(ONE_METHOD);
    return z.NEVER;
  });

export type OidcSettings = z.infer<typeof oidcSchema> & UserNaming & { method: 'oidc' };
export type ProxySettings = z.infer<typeof proxySchema> & UserNaming & { method: 'proxy' };
export type SignInSettings = OidcSettings | ProxySettings;
