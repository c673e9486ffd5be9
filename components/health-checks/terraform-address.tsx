import { Fragment, type ReactNode } from 'react';

/** A Terraform address, without the prefix that every resource has. A long one breaks after a dot. */
export function TerraformAddress({ of }: { of: string }): ReactNode {
  const parts = of.replace(/^google_compute_/, '').split('.');
  return parts.map((part, index) => (
    <Fragment key={index}>
      {part}
      {index < parts.length - 1 && (
        <>
          .<wbr />
        </>
      )}
    </Fragment>
  ));
}
