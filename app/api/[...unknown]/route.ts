import { ProbedeckError } from '@/lib/model/api/errors';
import { route } from '@/server/route';

const notFound = route(() => {
  throw new ProbedeckError('not-found', 'There is no such route. docs/reference/api.md lists them.');
});

export { notFound as GET, notFound as POST };
