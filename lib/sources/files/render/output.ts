import type { Entry } from '../../../formats/format';
import { readYaml } from '../../../formats/yaml/yaml-format';
import { RenderError } from './render-error';

export function entriesIn(output: string): Entry[] {
  const { entries, problems } = readYaml(output);
  if (problems[0]) throw new RenderError(`its output cannot be read, because ${problems[0].reason}`);
  return entries;
}
