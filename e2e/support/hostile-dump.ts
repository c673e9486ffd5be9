import { HOSTILE } from '../../fixtures/hostile-text';
import { looping, manifestsOf } from '../../fixtures/scenes';
import { mapStrings } from '../../lib/model/collections/json';

const EVERY_KIND = Object.values(HOSTILE).join('');
const MEGABYTE = 'W'.repeat(2 ** 20);

/** What must reach no terminal as it is. */
export const UNPRINTABLE = /(?![\n\t]|\u200d)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

/** A workload in a restart loop, with hostile text wherever a file can hold text. A cluster would refuse the names. */
export function hostileDump(): string {
  const pod = looping(`${EVERY_KIND} ${MEGABYTE}`);
  pod.events!.push({ reason: `Reason${EVERY_KIND}${MEGABYTE}`, message: 'odd reason', first: 20 });
  pod.ended!.reason = `Ended${EVERY_KIND}${MEGABYTE}`;
  const livenessProbe = { exec: { command: [`check ${EVERY_KIND}`, MEGABYTE.slice(0, 20_000)] } };
  const app = { image: `image${EVERY_KIND}`, livenessProbe };
  const items = mapStrings(manifestsOf({ name: 'NAME', app, pods: [{ ...pod, node: 'NAME' }] }), (text) =>
    text.replace(/NAME|^shop$|(?<=^|\{)app(?=\}|$)/, () => `hostile${EVERY_KIND}${MEGABYTE.slice(0, 3000)}`),
  );
  return JSON.stringify({ kind: 'List', items: [...items, ...manifestsOf({ name: 'plain', pods: [looping('no')] })] });
}
