import { useQuery } from '@tanstack/react-query';
import { glanceAt, type Glance } from './glance';

const GLANCE_EVERY_MS = 3000;

/** The one that `leads` keeps it current, and any other shares what that sees. */
export function useGlance(context: string, { leads }: { leads: boolean }): Glance | undefined {
  return useQuery({
    queryKey: ['glance', context],
    queryFn: ({ signal, client, queryKey }) => glanceAt(context, client.getQueryData<Glance>(queryKey), signal),
    enabled: leads,
    refetchInterval: GLANCE_EVERY_MS,
    refetchOnWindowFocus: true,
    gcTime: 0,
  }).data;
}
