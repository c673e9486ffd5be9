import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import {
  useContainerCommands,
  useContextCommands,
  useScreenCommands,
  useThemeCommands,
  type PaletteCommand,
} from './use-commands';

export type PaletteScope = 'everything' | 'contexts';

const WORDING = {
  everything: { title: 'Command palette', placeholder: 'Go to a screen, a context or a container' },
  contexts: { title: 'Switch context', placeholder: 'Find a context' },
};

function matching(commands: PaletteCommand[], search: string): PaletteCommand[] {
  const words = search.toLowerCase().split(/\s+/);
  return commands.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
}

function Group({ title, commands, onRun }: { title: string; commands: PaletteCommand[]; onRun(): void }): ReactNode {
  if (commands.length === 0) return null;
  return (
    <Command.Group heading={<p className="px-2 pt-2 pb-1 text-xs font-medium text-muted">{title}</p>}>
      {commands.map(({ id, label, icon: Icon, aside, run }) => (
        <Command.Item
          key={id}
          value={id}
          className="flex min-h-9 cursor-pointer items-center gap-2 rounded-md px-2 aria-selected:bg-accent-soft aria-selected:shadow-[inset_2px_0_var(--color-accent)]"
          onSelect={() => {
            onRun();
            run();
          }}
        >
          <Icon aria-hidden className="size-4 shrink-0 text-muted" />
          <span className="min-w-0 flex-1 py-1 wrap-anywhere">{label}</span>
          <span className="flex items-center gap-2 text-xs text-muted">{aside}</span>
        </Command.Item>
      ))}
    </Command.Group>
  );
}

export default function Palette({ scope, onClose }: { scope: PaletteScope; onClose(): void }): ReactNode {
  // Radix restores focus only to its own Trigger, which is not used here.
  const [opener] = useState(() => document.activeElement);
  const [search, setSearch] = useState('');
  const containers = useContainerCommands(scope === 'everything' ? search.trim() : '');
  const all = {
    Screens: matching(useScreenCommands(), search),
    Contexts: matching(useContextCommands(), search),
    Theme: matching(useThemeCommands(), search),
    Containers: containers.commands,
  };
  const groups = scope === 'everything' ? all : { Contexts: all.Contexts };
  const { title, placeholder } = WORDING[scope];
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 flex items-start justify-center bg-scrim p-2 sm:pt-[12vh]">
          <Dialog.Content
            aria-describedby={undefined}
            className="w-full max-w-xl card shadow-2xl"
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          >
            <Dialog.Title className="sr-only">{title}</Dialog.Title>
            <Command loop label={placeholder} shouldFilter={false} vimBindings={false}>
              <div className="flex items-center gap-2 border-b px-4">
                <Search aria-hidden className="size-4 shrink-0 text-muted" />
                <Command.Input
                  value={search}
                  maxLength={200}
                  placeholder={placeholder}
                  className="h-12 min-w-0 flex-1 outline-none placeholder:text-muted"
                  onValueChange={setSearch}
                />
              </div>
              <Command.List className="max-h-[65vh] scroll-py-2 overflow-y-auto p-2 pt-0">
                {Object.entries(groups).map(([heading, commands]) => (
                  <Group key={heading} title={heading} commands={commands} onRun={onClose} />
                ))}
                <Command.Empty className="px-2 pt-6 pb-4 text-center text-muted">
                  {containers.note ?? 'Nothing matches.'}
                </Command.Empty>
              </Command.List>
            </Command>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
