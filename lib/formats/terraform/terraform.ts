import type { Format } from '../format';
import { parseHcl } from '../hcl/parse';
import { kubernetesEntries } from './workloads';

export const terraform: Format = {
  matches: (fileName) => /\.(tf|tofu|tfvars)$/i.test(fileName),
  async read(text) {
    const { body, problem } = await parseHcl(text);
    return body
      ? { entries: kubernetesEntries(text, body), problems: [], terraform: body }
      : { entries: [], problems: [problem] };
  },
};
