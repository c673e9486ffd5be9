import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type TestContext } from 'vitest';
import { loadAll, YAML11_SCHEMA } from 'js-yaml';
import type { ExportFile } from '../../lib/model/api/export';
import { messageOf } from '../../lib/model/api/errors';
import { fetchTool } from '../../lab/lab';
import { onTestFinished } from '../../scripts/test-cleanup';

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
  const folder = mkdtempSync(join(tmpdir(), 'probedeck-export-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const { name, text } of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** As Kubernetes reads them. */
export function documentsIn<Value>(text: string): Value[] {
  return loadAll(text, { schema: YAML11_SCHEMA }) as Value[];
}
