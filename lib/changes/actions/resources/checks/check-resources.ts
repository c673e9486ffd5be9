import type { Risk } from '../../../../model/api/change';
import { ProbedeckError, type ErrorDetails } from '../../../../model/api/errors';
import { valueAt } from '../../../../model/collections/json';
import type { Manifest, PodSpecManifest } from '../../../../model/kubernetes/manifest';
import { amountOf } from '../../../../model/kubernetes/quantity';
import {
  RESOURCE_FIELDS,
  resourceFieldsIn,
  toResourceEdits,
  type SomeResources,
} from '../../../../model/kubernetes/resources';
import { listOf } from '../../../../model/text/format';
import { adapterFor } from '../../../../owners/registry';
import type { PatchTarget } from '../../../planning/target';
import type { DryRun } from '../../action';
import type { ResourcesRequest } from '../request';
import { checkHorizontalAutoscalers, checkVerticalAutoscalers } from './autoscalers';
import type { Objection, Resize } from './check';
import { checkLimitRanges, rulesOf } from './limit-ranges';
import { checkNodes, settlesFit } from './nodes';
import { checkPodLimits, checkQos } from './pod';
import { checkQuotas } from './quotas';
import { sizePod } from './sized-pod';

interface ObjectCheck {
  group: string;
  kind: string;
  check(resize: Resize, objects: Manifest[]): Objection[];
  until?(resize: Resize, object: Manifest): boolean;
}

const LIMIT_RANGE = { group: '', kind: 'LimitRange' };
const OBJECT_CHECKS: ObjectCheck[] = [
  { group: '', kind: 'ResourceQuota', check: checkQuotas },
  { group: '', kind: 'Node', check: checkNodes, until: settlesFit },
  { group: 'autoscaling', kind: 'HorizontalPodAutoscaler', check: checkHorizontalAutoscalers },
  { group: 'autoscaling.k8s.io', kind: 'VerticalPodAutoscaler', check: checkVerticalAutoscalers },
];

function podSpecOf({ ref, manifest }: PatchTarget): PodSpecManifest {
  return valueAt(manifest, [...(adapterFor(ref)?.templatePath ?? []), 'spec']) as PodSpecManifest;
}

function cutTo({ name, quantity }: NonNullable<Objection['most']>, wanted: SomeResources): ErrorDetails['instead'] {
  const over = resourceFieldsIn(wanted).filter(
    (field) => RESOURCE_FIELDS[field].name === name && (amountOf(wanted[field]) ?? 0) > (amountOf(quantity) ?? 0),
  );
  const resources = toResourceEdits({ ...wanted, ...Object.fromEntries(over.map((field) => [field, quantity])) });
  return { label: `Use ${quantity}`, resources };
}

/** What the cluster will make of the new pods, read with the actor's permissions. Throws if it is sure to reject them. */
export async function checkResources(
  { finder, target, patched }: DryRun,
  { workload, container, known, isUndo }: ResourcesRequest,
  wanted: SomeResources,
): Promise<{ risks: Risk[]; warnings: string[] }> {
  const { namespace } = target.ref;
  const limitRanges = await finder?.list({ ...LIMIT_RANGE, namespace });
  const rules = (limitRanges ?? []).flatMap(rulesOf);
  const resize: Resize = {
    workload,
    rollout: known?.container.workload.record?.rollout,
    container,
    before: sizePod(podSpecOf(target), rules),
    after: sizePod(podSpecOf(patched), rules),
  };
  const read = await Promise.all(
    OBJECT_CHECKS.map(async ({ group, kind, check, until }) => {
      const objects = await finder?.list({ group, kind, namespace }, (object) => until?.(resize, object) ?? false);
      return { kind, objections: objects && check(resize, objects) };
    }),
  );
  const results = [{ ...LIMIT_RANGE, objections: limitRanges && checkLimitRanges(resize, limitRanges) }, ...read];
  const all = [
    ...checkPodLimits(resize),
    ...results.flatMap(({ objections }) => objections ?? []),
    ...checkQos(resize),
  ];

  const rejection = all.find(({ code }) => code === 'rejected');
  if (rejection && !isUndo)
    throw new ProbedeckError('rejected', rejection.message, {
      instead: rejection.most && cutTo(rejection.most, wanted),
    });
  const unread = results.filter(({ objections }) => !objections).map(({ kind }) => `${kind}s`);
  return {
    risks: all.flatMap(({ code, message }) =>
      code === 'warning' ? [] : { code: code === 'rejected' ? 'no-room' : code, message },
    ),
    warnings: [
      ...all.filter(({ code }) => code === 'warning').map(({ message }) => message),
      ...(unread.length > 0
        ? [`${listOf(unread)} could not be read, so this change was not checked against them.`]
        : []),
    ],
  };
}
