import { readFile } from 'node:fs/promises';
import { dump, loadAll } from 'js-yaml';

interface Manifest {
  kind: string;
  metadata: { name: string };
}

/** The manifests of `scenarios.yaml`: all of them, or the namespace and the named workloads. */
export async function readScenarios(names?: string[]): Promise<string> {
  const text = await readFile(new URL('scenarios.yaml', import.meta.url), 'utf8');
  if (!names) return text;

  const documents = loadAll(text) as Manifest[];
  const namespaces = documents.filter((document) => document.kind === 'Namespace');
  const workloads = names.map((name) => {
    const workload = documents.find((document) => document.metadata.name === name);
    if (!workload) throw new Error(`There is no scenario named "${name}".`);
    return workload;
  });
  return [...namespaces, ...workloads].map((document) => `---\n${dump(document)}`).join('');
}
