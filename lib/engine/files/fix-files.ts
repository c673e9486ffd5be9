import { ensureProbes } from '../../audit/ensure';
import { Inventory } from '../../inventory/inventory';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import { sumOf } from '../../model/text/format';
import { formatLocation } from '../../model/files/location';
import { unmaskProbe } from '../../model/masking/unmasking';
import { probeKey, typesIn } from '../../model/probe/probe';
import { applyEdit, type ProbeEdits } from '../../model/probe/probe-edit';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import { patchFields, type FieldWrite } from '../../owners/field-patch';
import type { IndexedObject } from '../../sources/files/indexes/object-index';
import { containerPathIn } from '../../sources/files/read/container-path';
import { editFile, editObject, type ObjectEdit } from '../../sources/files/write/edit-file';
import { diffOf, type FileDiff } from '../../sources/files/diff/file-diff';
import { FileSet } from '../../sources/files/file-set';
import type { ManifestFile } from '../../sources/files/read/manifest-file';
import { replaceFile } from '../../sources/files/write/write-file';
import type { Config } from '../../config/config';

const NO_IMAGE = 'It has no image, so it may be a patch of a container that has probes.';

export interface FixReport {
  /** A file that was written has no diff. */
  fixed: { file: string; probes: number; diff: FileDiff | null }[];
  /** Containers that lack a probe and get none. */
  skipped: { subject: string; reason: string }[];
  /** What could not be read or edited. */
  problems: string[];
  /** What was left out on purpose. */
  notes: string[];
}

interface Edited {
  edit: ObjectEdit;
  probes: number;
}

interface Addition {
  subject: string;
  writes: FieldWrite[];
}

function containersIn({ objectIndex }: FileSet, { operators }: Config): WorkloadContainer[] {
  const inventory = new Inventory('files', operators);
  for (const { record } of objectIndex.objects.values()) inventory.upsert(record);
  return [...inventory.takeChanged()].flatMap((key) => inventory.containersOf(key));
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

function refusal(error: unknown): string {
  if (isProbedeckError(error)) return error.message;
  throw error;
}

/** By the object that holds the template. */
function plan(files: FileSet, config: Config, report: FixReport): Map<IndexedObject, Addition[]> {
  const additions = new Map<IndexedObject, Addition[]>();
  for (const container of containersIn(files, config)) {
    const { workload, spec } = container;
    const [{ ref }] = workload.templateChain;
    const indexed = files.objectIndex.objects.get(ref.uid);
    const path = indexed && containerPathIn(indexed.manifest, ref, spec.name);
    const place = path && ` at ${formatLocation({ file: indexed.file.name, line: indexed.entry.lineOf(path) })}`;
    const subject = `${workload.ref.kind}/${workload.ref.name}/${spec.name}${place ?? ''}`;
    const { probes, skipped } = spec.image
      ? ensureProbes(container, config.ensure)
      : { probes: null, skipped: NO_IMAGE };
    if (!probes) {
      if (typesIn(spec.probes).some((type) => config.ensure[type] && !spec.probes[type]))
        report.skipped.push({ subject, reason: skipped });
    } else if (path) append(additions, indexed, { subject, writes: writesOf(container, probes, path) });
    else report.problems.push(`Cannot fix ${subject}. These files do not hold its template.`);
  }
  return additions;
}

function writesOf({ spec }: WorkloadContainer, probes: ProbeEdits, container: FieldWrite['path']): FieldWrite[] {
  return typesIn(probes).map((type) => ({
    part: type,
    path: [...container, probeKey(type)],
    value: unmaskProbe(applyEdit(null, probes[type] ?? null) ?? {}, spec.probes),
  }));
}

/** Containers that share an anchor may be fixable only together, and one that is not must not hold up the others. */
function editAsMany(indexed: IndexedObject, additions: Addition[], report: FixReport): Edited {
  const attempt = (some: Addition[]): Edited => {
    const writes = some.flatMap((addition) => addition.writes);
    return { edit: editObject(indexed, patchFields(indexed.manifest, writes).result), probes: writes.length };
  };
  try {
    return attempt(additions);
  } catch (error) {
    if (!isProbedeckError(error, 'locked')) throw error;
  }
  const possible: Addition[] = [];
  for (const addition of additions) {
    try {
      attempt([...possible, addition]);
      possible.push(addition);
    } catch (error) {
      report.problems.push(`Cannot fix ${addition.subject}. ${refusal(error)}`);
    }
  }
  return attempt(possible);
}

/** Finds the objects whose edits do not read back by halving, since each try parses the whole file. */
async function soundOnes(file: ManifestFile, some: Edited[], report: FixReport): Promise<Edited[]> {
  try {
    await editFile(
      file,
      some.map(({ edit }) => edit),
    );
    return some;
  } catch (error) {
    const reason = refusal(error);
    if (some.length === 1) {
      report.problems.push(reason);
      return [];
    }
  }
  const half = Math.ceil(some.length / 2);
  return [
    ...(await soundOnes(file, some.slice(0, half), report)),
    ...(await soundOnes(file, some.slice(half), report)),
  ];
}

async function fixFile(
  file: ManifestFile,
  objects: [IndexedObject, Addition[]][],
  write: boolean,
  report: FixReport,
): Promise<void> {
  // What was piped in cannot be written, and still has a diff.
  const locked = objects
    .map(([indexed]) => indexed)
    .filter((indexed) => indexed.locked && (indexed.dumped || file.stamp !== null));
  if (locked[0]?.locked) report.problems.push(locked[0].locked);
  const open = objects.filter(([indexed]) => !locked.includes(indexed));
  let results = open
    .map(([indexed, additions]) => editAsMany(indexed, additions, report))
    .filter(({ probes }) => probes > 0);
  if (results.length === 0) return;
  const editAll = (): Promise<ManifestFile> =>
    editFile(
      file,
      results.map(({ edit }) => edit),
    );
  const edited = await editAll().catch(async (error: unknown) => {
    if (!isProbedeckError(error, 'locked')) throw error;
    results = await soundOnes(file, results, report);
    return editAll();
  });
  if (results.length === 0) return;
  if (write && file.locked) throw new ProbedeckError('locked', file.locked);
  if (write) await replaceFile(file, edited.bytes);
  const diff = write
    ? null
    : diffOf(
        file,
        edited,
        results.flatMap(({ edit }) => edit.splices),
      );
  report.fixed.push({ file: file.name, probes: sumOf(results.map(({ probes }) => probes)), diff });
}

/** Gives each container in the files the probes that it lacks. A file that fails costs only itself. */
export async function fixFiles(
  { paths, namespaces, write }: { paths: string[]; namespaces: string[]; write: boolean },
  config: Config,
): Promise<FixReport> {
  const files = await FileSet.open(paths, namespaces);
  const { gaps, unread, notes } = files.objectIndex;
  const report: FixReport = {
    fixed: [],
    skipped: [],
    problems: gaps.map(({ message }) => message),
    notes: [...unread, ...notes].map(({ message }) => message),
  };
  const byFile = new Map<ManifestFile, [IndexedObject, Addition[]][]>();
  for (const object of plan(files, config, report)) append(byFile, object[0].file, object);
  for (const [file, objects] of byFile)
    await fixFile(file, objects, write, report).catch((error: unknown) => report.problems.push(refusal(error)));
  return report;
}
