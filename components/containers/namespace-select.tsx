import type { ReactNode } from 'react';
import { useStatus } from '../api/queries';
import { Select } from '../ui/fields';

export function NamespaceSelect(props: { value: string | null; onChange(namespace: string | null): void }): ReactNode {
  const namespaces = useStatus().data?.namespaces ?? [];
  return <Select label="Namespace" none="All namespaces" options={namespaces.map((name) => [name, name])} {...props} />;
}
