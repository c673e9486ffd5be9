import { randomBytes } from 'node:crypto';
import { NextResponse } from 'next/server';
import { gate } from '@/server/gate';
import { contentSecurityPolicy, SECURITY_HEADERS } from '@/lib/http/security-headers';
import { getRuntime } from '@/server/runtime';

/** Runs before every request. It has no matcher, so that nothing can be left out. */
export async function proxy(request: Request): Promise<Response> {
  const policy = contentSecurityPolicy(randomBytes(16).toString('base64'));
  // Next takes the nonce for its own scripts from the request's policy.
  const headers = new Headers(request.headers);
  headers.set('Content-Security-Policy', policy);

  const response = (await gate(getRuntime().guard, request)) ?? NextResponse.next({ request: { headers } });
  for (const [name, value] of Object.entries({ ...SECURITY_HEADERS, 'Content-Security-Policy': policy })) {
    response.headers.set(name, value);
  }
  return response;
}
