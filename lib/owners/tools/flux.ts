import { valueAt } from '../../model/collections/json';
import type { Manifest } from '../../model/kubernetes/manifest';
import type { Deployer } from '../../model/kubernetes/records';
import type { DeployTool } from '../deploy-tool';
import { fluxIgnores } from './flux-ignore';

const KUSTOMIZE = 'kustomize.toolkit.fluxcd.io';
const HELM = 'helm.toolkit.fluxcd.io';
const UNLESS_IGNORED = ', unless its ignore rules cover them';

function recogniser(group: string, exemptions: Record<string, string[]>): DeployTool['recognise'] {
  return ({ metadata: { labels, annotations } }): Partial<Deployer> | null => {
    const name = labels?.[`${group}/name`];
    if (!name) return null;
    const marked = ([key, values]: [string, string[]]): boolean =>
      [annotations, labels].some((marks) => values.includes(marks?.[`${group}/${key}`]?.toLowerCase() ?? ''));
    return { name, namespace: labels[`${group}/namespace`] ?? null, exempt: Object.entries(exemptions).some(marked) };
  };
}

function isSuspended(settings: Manifest | null): boolean {
  return valueAt(settings, ['spec', 'suspend']) === true;
}

function within(settings: Manifest): string {
  const interval = valueAt(settings, ['spec', 'interval']);
  return typeof interval === 'string' ? `within ${interval.replace(/(?<=[hm])(0m)?0s$/, '')}` : 'soon';
}

export const fluxKustomization: DeployTool = {
  name: 'Flux',
  overlays: true,
  settings: { group: KUSTOMIZE, kind: 'Kustomization' },
  recognise: recogniser(KUSTOMIZE, { reconcile: ['disabled'], ssa: ['ifnotpresent', 'ignore'] }),
  forecast({ name, exempt }, settings, target, write) {
    const subject = `Kustomization ${name}`;
    if (exempt)
      return {
        automatic: false,
        never: true,
        sentence: 'Flux keeps this change, because the object is marked not to be reconciled.',
      };
    const ignored = fluxIgnores(settings, ['spec', 'ignore'], target, write);
    if (ignored) {
      return {
        automatic: false,
        never: true,
        sentence: `Flux keeps this change, because spec.ignore of ${subject} covers it.`,
      };
    }
    if (isSuspended(settings))
      return {
        automatic: false,
        sentence: `Flux resets fields to the values in its source once the suspended ${subject} is resumed.`,
      };
    const sentence = settings
      ? `Flux resets fields to the values in its source ${within(settings)}, when ${subject} next reconciles${ignored === null ? UNLESS_IGNORED : ''}.`
      : `Flux resets fields to the values in its source when ${subject} next reconciles. Probedeck cannot read its interval.`;
    return { automatic: true, sentence };
  },
};

export const fluxHelm: DeployTool = {
  name: 'Flux',
  overlays: true,
  settings: { group: HELM, kind: 'HelmRelease' },
  recognise: recogniser(HELM, { driftDetection: ['disabled'] }),
  forecast({ name, exempt }, settings, target, write) {
    const subject = `HelmRelease ${name}`;
    if (!settings && !exempt) {
      const sentence = `Flux resets fields to the values in its source soon if ${subject} corrects drift, and otherwise at its next upgrade. Probedeck cannot read the HelmRelease.`;
      return { automatic: true, sentence };
    }
    // These rules hold off the correction of drift, and not an upgrade.
    const ignored = fluxIgnores(settings, ['spec', 'driftDetection', 'ignore'], target, write);
    const corrects = !exempt && !ignored && valueAt(settings, ['spec', 'driftDetection', 'mode']) === 'enabled';
    if (isSuspended(settings)) {
      const when = corrects ? '' : ' and upgraded';
      return {
        automatic: false,
        sentence: `Flux resets fields to the values in its source once the suspended ${subject} is resumed${when}.`,
      };
    }
    return settings && corrects
      ? {
          automatic: true,
          sentence: `Flux resets fields to the values in its source ${within(settings)}, as ${subject} corrects drift${ignored === null ? UNLESS_IGNORED : ''}.`,
        }
      : {
          automatic: false,
          sentence: `Flux resets fields to the values in its source at the next upgrade of ${subject}.`,
        };
  },
};
