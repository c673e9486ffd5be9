import { capitalise } from '../../../model/text/format';
import { mapStrings, type JsonObject } from '../../../model/collections/json';
import { DEFAULT_TIMING, probeKey, TIMING_FIELDS, type Probe, type ProbeType } from '../../../model/probe/probe';
import { differencesOf, treeOf } from '../fields';
import { masked } from '../secret-placeholders';

/** One way in which charts name their probes' values. */
interface Convention {
  suffix: string;
  /** As it follows "a chart that". */
  description: string;
  valuesOf(type: ProbeType, earlier: (Probe | null)[], after: Probe | null): JsonObject;
}

/** A number that is cleared is written, since a chart would have its own in its place. */
function changesOf(earlier: (Probe | null)[], after: Probe): JsonObject {
  const changes: JsonObject = { ...treeOf(differencesOf({ path: [], earlier, after, given: 0 }, true)) };
  for (const field of TIMING_FIELDS) if (changes[field] === null) changes[field] = DEFAULT_TIMING[field];
  return changes;
}

const scaffold: Convention = {
  suffix: '',
  description: 'takes whole probes, as those from "helm create" do',
  valuesOf(type, earlier, after) {
    if (!after) return { [probeKey(type)]: null };
    // A new probe is merged with the chart's own, where these two are HTTP checks.
    const otherHandler = earlier.includes(null) && type !== 'startup' && !after.httpGet && { httpGet: null };
    return { [probeKey(type)]: { ...changesOf(earlier, after), ...otherHandler } };
  },
};

/** These charts pass a custom probe through `tpl`. It is masked first, as escapes could hide a secret's outline. */
function untemplated(probe: Probe): Probe {
  return mapStrings(masked(probe), (text) => text.replaceAll('{{', '{{`{{`}}'));
}

const bitnami: Convention = {
  suffix: '.bitnami',
  description: 'has "enabled" and custom probes, as Bitnami\'s do',
  valuesOf(type, earlier, after) {
    const [key, customKey] = [probeKey(type), `custom${capitalise(probeKey(type))}`];
    if (!after) return { [key]: { enabled: false }, [customKey]: null };
    const changes = changesOf(earlier, after);
    if (Object.keys(changes).every((field) => field in DEFAULT_TIMING)) return { [key]: { enabled: true, ...changes } };
    // The values may hold the custom probe of an earlier export, which this is merged with.
    return { [customKey]: untemplated(changesOf([null, ...earlier.slice(1)], after)) };
  },
};

export const CONVENTIONS = [scaffold, bitnami] as const;
