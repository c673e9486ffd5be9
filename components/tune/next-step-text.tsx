import type { ReactNode } from 'react';

/** A flag in the text is kept on one line. */
export function NextStepText({ text }: { text: string }): ReactNode {
  return (
    <p className="text-xs text-muted">
      {text.split(/(--[\w-]+)/).map((part, index) =>
        index % 2 ? (
          <code key={index} className="whitespace-nowrap">
            {part}
          </code>
        ) : (
          part
        ),
      )}
    </p>
  );
}
