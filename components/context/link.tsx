'use client';

import NextLink from 'next/link';
import { useRouter } from 'next/navigation';
import type { ComponentProps, ReactNode } from 'react';
import { inContext } from '@/lib/model/api/context';
import { useTabContext } from './tab-context';

// All navigation goes through these, so that it keeps the context. ESLint forbids using Next's directly.

interface LinkProps extends Omit<ComponentProps<'a'>, 'href'> {
  href: string;
  /** Defaults to the tab's context. */
  context?: string;
}

export function Link({ href, context, ...rest }: LinkProps): ReactNode {
  const own = useTabContext();
  if (context !== undefined && context !== own) return <a href={inContext(href, context)} {...rest} />;
  // No page holds data, so prefetching gains nothing, and adds load while the server is busiest.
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
