import type { Entry } from '../../../../formats/format';
import { isJsonObject, stringAt, valueAt, type JsonObject } from '../../../../model/collections/json';
import { entriesIn } from '../output';
import { RenderError } from '../render-error';
import type { Command, Run } from '../run-program';

const ORIGIN = 'config.kubernetes.io/origin';
/** Flux lets a kustomization name files above its own folder. Only checked files are there to be read. */
const ARGUMENTS = ['--load-restrictor=LoadRestrictionsNone', 'build'];

/** Kustomize's own words may quote a whole Secret, so only names are taken from them. */
const REASONS: [pattern: RegExp, reason: (name: string) => string][] = [
  [
    /(?:no matches for Id|no resource matches strategic merge patch) "?([\w./[\]-]+)/,
    (id) => `a patch is for ${id}, which is not there`,
  ],
  [/already registered id: ([\w./[\]-]+)/, (id) => `it has ${id} twice`],
  [/unknown field \\?"(\w+)/, (key) => `a kustomization has the unknown field "${key}"`],
  [/cycle detected/, () => 'it includes itself'],
];

function reasonOf(errors: string): string {
  for (const [pattern, reason] of REASONS) {
    const match = pattern.exec(errors);
    if (match) return reason(match[1] ?? '');
  }
  return 'Kustomize failed';
}

/** Takes out the annotation that was asked for only to find the file. */
function takeOrigin(manifest: JsonObject): string | undefined {
  const { metadata } = manifest;
  const annotations = valueAt(metadata, ['annotations']);
  if (!isJsonObject(metadata) || !isJsonObject(annotations)) return undefined;
  const [origin] = entriesIn(stringAt(annotations, [ORIGIN]) ?? '');
  delete annotations[ORIGIN];
  if (Object.keys(annotations).length === 0) delete metadata.annotations;
  return (stringAt(origin?.manifest, ['path']) ?? stringAt(origin?.manifest, ['configuredIn']))?.replace(/^\.\.\//, '');
}

export interface Build {
  /** Of a kustomization in a folder of its own beside the files, so each file's name is `../NAME` to it. */
  fields: JsonObject;
  files: Command['files'];
  /** What to do if it fails. */
  advice: string;
  /** Changes the output before it is read. */
  finish?: (output: string) => string;
}

/** Each object, with the name of the file that it came from. */
export async function build(
  { fields, files, advice, finish }: Build,
  run: Run,
): Promise<[Entry, string | undefined][]> {
  const top = JSON.stringify({ ...fields, buildMetadata: ['originAnnotations'] });
  const outcome = await run({
    programs: [
      ['kustomize', 'build', ...ARGUMENTS],
      ['kubectl', 'kustomize', ...ARGUMENTS],
    ],
    whenMissing: 'neither kustomize nor kubectl is on PATH, so install one of them',
    files: new Map([...files, ['build/kustomization.yaml', top]]),
  });
  if ('errors' in outcome) throw new RenderError(`${reasonOf(outcome.errors)}, so ${advice}`);
  return entriesIn(finish?.(outcome.output) ?? outcome.output).map((entry) => [entry, takeOrigin(entry.manifest)]);
}
