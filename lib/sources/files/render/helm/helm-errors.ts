import { truncate } from '../../../../model/text/format';
import type { Checkout } from '../checkout';
import { RenderError } from '../render-error';
import type { ChartFiles } from './chart-files';

const TEMPLATE =
  /(?<template>[\w.-]{1,200}\/(?:[\w.-]{1,200}\/){0,20}[\w.-]{1,200}\.(?:ya?ml|tpl|txt))(?::(?<line>\d+))?/;
const NEEDS_VALUES = 'so give its values with --values';

/** A chart's own message is quoted only if the template holds it word for word, so that it has no value in it. */
function refusalOf(errors: string, templates: () => string[]): string | undefined {
  const message = /execution error at \([^)]*\): (.*)/.exec(errors)?.[1]?.trim();
  if (message === undefined) return undefined;
  const isLiteral = message !== '' && templates().some((text) => text.includes(`"${message}"`));
  return `it rejects its values${isLiteral ? ` ("${truncate(message, 200)}")` : ''}, ${NEEDS_VALUES}`;
}

function reasonOf(errors: string, folder: string): string {
  const missing = /missing in charts\/ directory: ([\w, .-]+)/.exec(errors)?.[1];
  if (missing) return `it depends on ${missing}, so run "helm dependency build ${folder}"`;
  if (errors.includes('unknown flag')) return 'this helm is too old, so install Helm 3.16 or later';
  if (errors.includes('nil pointer evaluating')) return `it uses a value that is not set, ${NEEDS_VALUES}`;
  if (errors.includes('specifications of the schema')) return `its values do not fit its schema, ${NEEDS_VALUES}`;
  if (errors.includes('chart requires kubeVersion')) return 'it needs another version of Kubernetes than helm assumes';
  const what = errors.includes('YAML parse error') ? 'its output is not valid YAML' : 'helm failed';
  return `${what}, so run "helm template ${folder}" to see why`;
}

/** Helm's own words may quote any value, so only names and places are taken from them. */
export function helmError(errors: string, checkout: Checkout, folder: string, files: ChartFiles): RenderError {
  const fatal = errors.slice(Math.max(0, errors.search(/^Error: /m)));
  const templates = (): string[] =>
    [...files.paths].flatMap(([name, path]) => (name.includes('templates/') ? checkout.text(path) : []));
  const { template, line } = TEMPLATE.exec(fatal)?.groups ?? {};
  const file = template?.includes('/templates/') ? files.fileOf(template) : undefined;
  const isExact = file !== undefined && !file.endsWith('Chart.yaml');
  return new RenderError(
    refusalOf(fatal, templates) ?? reasonOf(fatal, checkout.nameOf(folder)),
    isExact ? { file, line: line ? Number(line) : undefined } : undefined,
  );
}
