import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expandVariables } from './expand-command';

const ENV = [
  { name: 'PORT', value: '1' },
  { name: 'PORT', value: '5432' },
  { name: 'NESTED', value: '$(PORT) $&' },
  { name: 'FROM_SECRET', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } },
  { name: 'DB_PASSWORD', value: 'hunter2hunter2' },
  { name: 'WORD', value: 'open-sesame-9' },
];

it.each([
  ['-p$(PORT),$(PORT)', '-p5432,5432'],
  ['$$(PORT)', '$(PORT)'],
  ['$$$(PORT)', '$5432'],
  ['$(NESTED)', '$(PORT) $&'],
  ['[$(FROM_SECRET)]', '[]'],
  ['$(hostname -i) $PORT ${PORT} $() $', '$(hostname -i) $PORT ${PORT} $() $'],
  ['$(echo $(PORT))', '$(echo $(PORT))'],
  ['$(PORT $$', '$(PORT $'],
  ['$$(DB_PASSWORD)', '$(DB_PASSWORD)'],
])('expands %s as the kubelet does', (word, expanded) => {
  expect(expandVariables(['check', word], ENV)).toEqual(['check', expanded]);
});

it.each([
  ['its name', ['check', '$(DB_PASSWORD)']],
  ['its place', ['redis-cli', '-a', '$(WORD)', 'ping']],
])('refuses a variable that is a secret by %s, without quoting it', (_, command) => {
  expect(() => expandVariables(command, ENV)).toThrow(/^(?!.*(?:hunter2|sesame)).*audit log/);
});

it('gives back any text whose dollar signs were doubled', () => {
  const words = fc.array(fc.string({ unit: fc.constantFrom('$', '(', ')', 'PORT', 'DB_PASSWORD', ' ') }));
  const property = fc.property(words, (command) => {
    const escaped = command.map((word) => word.replaceAll('$', () => '$$'));
    expect(expandVariables(escaped, ENV)).toEqual(command);
  });
  fc.assert(property, { seed: 1 });
});
