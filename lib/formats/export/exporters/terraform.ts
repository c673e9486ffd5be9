import type { ExportFile } from '../../../model/api/export';
import { listOf } from '../../../model/text/format';
import { typesIn, type Probe, type ProbeType } from '../../../model/probe/probe';
import { isCustomResource } from '../../../owners/registry';
import { printBlocks, type NewBlock } from '../../hcl/print';
import { probeBlock, unsupportedFields } from '../../terraform/probe-block';
import { snakeCase } from '../../terraform/shape';
import { instructionsFor, settingsOf } from '../manual-merge';
import { entriesOn, treeOf, withoutDefaults } from '../fields';
import { unsupportedText } from '../unsupported-text';
import { masked, withHclPlaceholders } from '../secret-placeholders';
import { comment } from '../safe-text';
import { changedIn, probesAfter, containerLabel, type ContainerChange } from '../step';
import { isNativeSidecar, type Exporter, type ExportTarget } from '../targets';

const TYPED_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'CronJob', 'ReplicationController', 'Pod'];

/** What Terraform applies on the server is a kubernetes_manifest, whatever its kind. */
function isTyped({ ref, deployer }: ExportTarget): boolean {
  const applied = deployer?.tool === 'terraform' && deployer.strictManager !== null;
  return !applied && !isCustomResource(ref) && TYPED_KINDS.includes(ref.kind);
}

function resourceName({ stem }: ExportTarget): string {
  return stem.replaceAll('-', '_').replace(/^\d/, '_$&');
}

function metadataOf({ ref }: ExportTarget): Record<string, string | undefined> {
  return { name: ref.name, namespace: ref.namespace || undefined };
}

function changedProbes(step: ContainerChange): { type: ProbeType; probe: Probe | null }[] {
  return changedIn(step).map((type) => ({ type, probe: step.after[type] ?? null }));
}

function containerBlock(step: ContainerChange): NewBlock {
  const sidecar = isNativeSidecar(step);
  return {
    type: sidecar ? 'init_container' : 'container',
    // Any other init container may have no probes.
    attributes: { name: step.container, restart_policy: sidecar ? 'Always' : undefined },
    blocks: changedProbes(step).flatMap(({ type, probe }) =>
      probe ? probeBlock(type, masked(withoutDefaults(probe))) : [],
    ),
  };
}

function typedResource(target: ExportTarget): string {
  const { ref, steps, wholeFields } = target;
  const podSpec = entriesOn(wholeFields[0]?.path ?? [])[0]?.list.slice(0, -1) ?? [];
  const spec = podSpec.reduceRight<NewBlock[]>(
    (blocks, step) => [{ type: snakeCase(String(step)), blocks }],
    steps.map(containerBlock),
  );
  const removals = steps.flatMap((step) =>
    changedProbes(step).flatMap(({ type, probe }) =>
      probe ? [] : `Remove the ${type}_probe block of ${step.container}.`,
    ),
  );
  const labels = [`kubernetes_${snakeCase(ref.kind).replace(/^_/, '')}_v1`, resourceName(target)];
  const blocks = [{ type: 'metadata', attributes: metadataOf(target) }, ...spec];
  return comment(removals) + printBlocks({ type: 'resource', labels, blocks });
}

function manifestResource(target: ExportTarget): string {
  const { apiVersion, kind } = target.ref;
  const manifest = { apiVersion, kind, metadata: metadataOf(target), ...masked(treeOf(settingsOf(target))) };
  const labels = ['kubernetes_manifest', resourceName(target)];
  return comment(instructionsFor(target)) + printBlocks({ type: 'resource', labels, attributes: { manifest } });
}

function fileOf(target: ExportTarget): ExportFile {
  const head = comment([`Part of the resource for ${target.label}: copy the probes into yours.`]);
  const code = isTyped(target) ? typedResource(target) : manifestResource(target);
  return { name: `${target.stem}.tf`, language: 'hcl', text: head + withHclPlaceholders(code) };
}

/** In any of the container's probes: an apply replaces the whole spec. */
function lossesOf(step: ContainerChange): string[] {
  const probes = probesAfter(step);
  return typesIn(probes).flatMap((type) => {
    const fields = unsupportedFields(probes[type] ?? {});
    if (fields.length === 0) return [];
    return `${containerLabel(step)}: the provider has no ${listOf(fields, 'or')} for the ${type} probe, and an apply removes the live value. Only kubernetes_manifest can set it.`;
  });
}

export const terraform: Exporter = (targets) => {
  const typedSteps = targets.filter(isTyped).flatMap(({ steps }) => steps);
  const probes = typedSteps.flatMap(changedProbes);
  const notes = [
    'Each file is part of a resource, to copy into yours by hand, as its comment says. Do not apply it by itself.',
    typedSteps.length > 0 &&
      'Each probe block replaces the old one completely. The older resources, without "_v1", take the same blocks.',
    probes.some(({ probe }) => probe?.grpc) && 'A grpc block needs version 2.17.0 or later of the kubernetes provider.',
    typedSteps.some(isNativeSidecar) && 'A native sidecar needs version 3.0.0 or later of the kubernetes provider.',
    'To check it, run: terraform plan',
  ];
  return {
    files: targets.map(fileOf),
    notes: notes.flatMap((note) => note || []),
    unsupported: [...typedSteps.flatMap(lossesOf), ...unsupportedText('Terraform', targets)],
  };
};
