import type { ReactNode } from 'react';

interface EditorFormProps {
  /** For the submit button, which is in the dialog's footer. */
  id: string;
  /** Why it cannot be submitted yet. */
  obstacle: string | null;
  onSubmit(): void;
  /** Enter was pressed, despite the obstacle. */
  onRefuse(): void;
  preview: ReactNode;
  children: ReactNode;
}

/** The fields, with what they would do beside them. */
export function EditorForm({ id, obstacle, onSubmit, onRefuse, preview, children }: EditorFormProps): ReactNode {
  return (
    <div className="grid items-start gap-x-6 gap-y-4 md:grid-cols-2">
      <form
        id={id}
        className="flex min-w-0 flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          if (!obstacle) onSubmit();
        }}
        // A form whose submit button is disabled ignores Enter.
        onKeyDown={({ key, target }) => {
          if (key === 'Enter' && target instanceof HTMLInputElement && obstacle) onRefuse();
        }}
      >
        {children}
      </form>
      <section aria-label="Preview" className="flex min-w-0 flex-col gap-3">
        {preview}
      </section>
    </div>
  );
}
