import type { OutgoingHttpHeaders } from 'node:http';
import type { UserEntry } from '../kubeconfig/kubeconfig-file';

/** Node sends each character of a header as one byte, and the API server reads UTF-8. */
function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

/** The API server percent-decodes it. A header's name may hold no bracket, which `encodeURIComponent` leaves. */
function asHeaderName(key: string): string {
  return encodeURIComponent(key).replaceAll('(', '%28').replaceAll(')', '%29');
}

export function impersonationHeaders(user: UserEntry): OutgoingHttpHeaders {
  const extras = Object.entries(user['as-user-extra'] ?? {});
  const headers = Object.entries({
    'Impersonate-User': user.as,
    'Impersonate-Uid': user['as-uid'],
    'Impersonate-Group': user['as-groups'],
    ...Object.fromEntries(extras.map(([key, values]) => [`Impersonate-Extra-${asHeaderName(key)}`, values])),
  });
  return Object.fromEntries(
    headers.flatMap(([name, value]) => (value?.length ? [[name, [value].flat().map(asBytes)]] : [])),
  );
}
