import type { TestContext } from 'vitest';
import { loadAll, YAML11_SCHEMA } from 'js-yaml';
import type { ExportFile } from '../../lib/model/api/export';
import { messageOf } from '../../lib/model/api/errors';
import { fetchTool } from '../../lab/lab';
import { tempTree } from '../../scripts/temp-tree';

/** For a test that may have to fetch its tool first. */
export const FETCHING = { timeout: 300_000 };

const fetched = new Map<string, Promise<string>>();

/** The tool's path. Where it cannot be had the test is skipped, unless CI is set. */
export async function toolFor({ skip }: TestContext, tool: Parameters<typeof fetchTool>[0]): Promise<string> {
  if (!fetched.has(tool)) fetched.set(tool, fetchTool(tool));
  try {
    return await fetched.get(tool)!;
  } catch (error) {
    if (process.env.CI) throw error;
    const note = `Skipped: ${tool} comes from conda-forge, and needs Linux with micromamba, mamba or conda. ${messageOf(error)}`;
    console.warn(note);
    return skip(note);
  }
}

/** A folder of these files, which is removed after the test. */
export function folderOf(files: Pick<ExportFile, 'name' | 'text'>[]): string {
  return tempTree(Object.fromEntries(files.map(({ name, text }) => [name, text])));
}

/** As Kubernetes reads them. */
export function documentsIn<Value>(text: string): Value[] {
  return loadAll(text, { schema: YAML11_SCHEMA }) as Value[];
}
