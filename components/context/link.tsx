'use client';

import NextLink from 'next/link';
import { useRouter } from 'next/navigation';
import type { ComponentProps, ReactNode } from 'react';
import { inContext } from '@/lib/model/api/context';
import { useTabContext } from './tab-context';

// The only ways from one screen to another, so that none forgets the context. ESLint keeps Next's own out.

interface LinkProps extends Omit<ComponentProps<'a'>, 'href'> {
  href: string;
  /** The tab's own, unless given. */
  context?: string;
}

export function Link({ href, context, ...rest }: LinkProps): ReactNode {
  const own = useTabContext();
  if (context !== undefined && context !== own) return <a href={inContext(href, context)} {...rest} />;
  // No page holds data, so fetching one ahead gains nothing, and costs the server time when it has least.
  return <NextLink href={inContext(href, own)} prefetch={false} {...rest} />;
}

export function useNavigate(): (href: string, context?: string) => void {
  const own = useTabContext();
  const router = useRouter();
  return (href, context) => {
    if (context !== undefined && context !== own) location.assign(inContext(href, context));
    else router.push(inContext(href, own));
  };
}
