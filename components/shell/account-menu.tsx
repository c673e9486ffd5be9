import { useMutation } from '@tanstack/react-query';
import { CircleUser, LogOut } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { Account } from '@/lib/model/api/people';
import { signOut } from '../api/client';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

function Groups({ groups }: { groups: string[] }): ReactNode {
  if (groups.length === 0) return <p className="text-muted">No groups</p>;
  return (
    <div>
      <p className="text-xs text-muted">Groups</p>
      <ul aria-label="Groups" tabIndex={0} className="max-h-40 overflow-y-auto font-mono text-xs/5">
        {groups.map((group) => (
          <li key={group}>{group}</li>
        ))}
      </ul>
    </div>
  );
}

function SignOut(): ReactNode {
  const { mutate, error, isPending, isSuccess } = useMutation({
    mutationFn: signOut,
    onSuccess: ({ next }) => location.assign(next),
  });
  return (
    <>
      {error && (
        <Notice role="alert" tone="bad">
          You are still signed in. {error.message}
        </Notice>
      )}
      <Button icon={LogOut} busy={isPending || isSuccess} className="w-full" onClick={() => mutate()}>
        Sign out
      </Button>
    </>
  );
}

/** Shows the user and group names to use in role bindings. */
export function AccountMenu({ account: { name, groups, canSignOut } }: { account: Account }): ReactNode {
  const id = useId();
  const label = `Account: ${name}`;
  return (
    <>
      <Button variant="quiet" icon={CircleUser} aria-label={label} title={label} popoverTarget={id} />
      <section
        id={id}
        popover="auto"
        aria-label="Account"
        className="inset-auto top-24 right-4 w-72 space-y-3 card p-3 wrap-anywhere text-ink shadow-lg lg:top-13"
      >
        <div>
          <p className="text-xs text-muted">Signed in as</p>
          <p className="font-medium">{name}</p>
        </div>
        <Groups groups={groups} />
        {canSignOut ? <SignOut /> : <p className="text-muted">To sign out, use the proxy that signed you in.</p>}
      </section>
    </>
  );
}
