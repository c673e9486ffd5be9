import type { Checkout } from './checkout';
import { prepareChart } from './helm/prepare-chart';
import { prepareKustomization } from './kustomize/prepare-kustomization';
import { asRenderError, RenderError } from './render-error';
import type { Run } from './run-program';
import type { Prepared, Rendering, Target } from './target';

export function prepare(target: Target, checkout: Checkout, run: Run): Prepared {
  const { source } = target;
  try {
    if (source instanceof RenderError) throw source;
    return source.type === 'chart'
      ? prepareChart(target, source, checkout, run)
      : prepareKustomization(target, source, checkout, run);
  } catch (error) {
    const problem = asRenderError(error);
    return { inputs: new Set(), parts: [], render: () => Promise.reject(problem) };
  }
}

export async function renderPrepared(target: Target, { inputs, render }: Prepared): Promise<Rendering> {
  try {
    return { target, inputs, objects: await render(), problem: null };
  } catch (error) {
    return { target, inputs, objects: [], problem: asRenderError(error) };
  }
}
