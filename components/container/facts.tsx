import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';

export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </div>
  );
}

export function Facts({ container: { owners, image, ports, resources } }: { container: ContainerDetail }): ReactNode {
  return (
    <dl className="flex flex-wrap gap-x-8 gap-y-3 card px-4 py-3">
      <Fact label="Owner chain">
        <ol aria-label="Owner chain" className="flex flex-wrap items-center gap-x-1">
          {owners.toReversed().map(({ apiVersion, kind, name }, index) => (
            <li key={index} title={apiVersion} className="flex items-center gap-1">
              {index > 0 && <ChevronRight aria-hidden className="size-3.5 shrink-0 text-muted" />}
              <span>
                <span className="text-muted">{kind}</span> {name}
              </span>
            </li>
          ))}
        </ol>
      </Fact>
      <Fact label="Image">{image || 'none'}</Fact>
      <Fact label="Declared ports">
        {ports.map(({ name, port }) => `${port ?? 'an expression'}${name ? ` (${name})` : ''}`).join(', ') || 'none'}
      </Fact>
      <Fact label="CPU request, limit">
        {resources.cpuRequest ?? 'none'}, {resources.cpuLimit ?? 'none'}
      </Fact>
      <Fact label="Memory request, limit">
        {resources.memoryRequest ?? 'none'}, {resources.memoryLimit ?? 'none'}
      </Fact>
    </dl>
  );
}
