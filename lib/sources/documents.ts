import { constructFromEvents, CORE_SCHEMA, mergeTag, YAMLException } from 'js-yaml';
import { compose } from '../formats/yaml/compose';
import { eventsOf } from '../formats/yaml/events';
import { YamlError } from '../formats/yaml/yaml-error';
import { jsonValuesIn } from '../formats/yaml/json-values';
import { lineFinder } from '../formats/yaml/lines';

/** YAML 1.2, unlike a manifest, so that a context or a namespace named `no` stays text. */
const SCHEMA = CORE_SCHEMA.withTags(mergeTag);

function valuesIn(text: string): unknown[] {
  const whole = { start: 0, end: text.length };
  const json = jsonValuesIn(text, whole);
  if (json) return json.map(({ value }) => value);
  // Only for its checks: the library does not limit how far aliases expand, and its errors quote the text.
  compose(text, whole);
  try {
    return constructFromEvents(eventsOf(text, 0), { source: text, schema: SCHEMA, json: true });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new YamlError(error.mark?.position ?? 0, 'it has a tag (!) or an alias (*) that cannot be resolved');
  }
}

/** The non-empty documents of a config file or a kubeconfig. An error names the line and never quotes it. */
export function parseDocuments(text: string): unknown[] {
  try {
    return valuesIn(text).filter((value) => value !== null);
  } catch (cause) {
    if (!(cause instanceof YamlError)) throw cause;
    throw new Error(`line ${lineFinder(text)(cause.offset)}: ${cause.message}`, { cause });
  }
}
