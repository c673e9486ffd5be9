import type { Variables } from '../target';

const VARIABLE = /\$(\$?)\{([a-z_]\w{0,200})(?::?[=-]([^}\n]{0,1000}))?\}/gi;
const DISABLED = 'kustomize.toolkit.fluxcd.io/substitute: disabled';
const TIMING_KEY = /\b(?:(?:initialDelay|period|timeout)Seconds|(?:success|failure)Threshold): ["']?$/;

/**
 * Flux's `${name}` and `${name:=default}`. One that has no value here is left as it is, since a cluster may have one.
 * So is a probe's timing whose default an unread source may override. Other defaults keep the object readable.
 */
export function substitute(output: string, { values, isPartial }: Variables): string {
  const replace = (
    whole: string,
    escape: string,
    name: string,
    fallback: string | undefined,
    at: number,
    text: string,
  ): string => {
    if (escape) return whole.slice(1);
    if (isPartial && !values.has(name) && TIMING_KEY.test(text.slice(Math.max(0, at - 30), at))) return whole;
    return values.get(name) || (fallback ?? values.get(name) ?? whole);
  };
  const documents = output.split(/^(?=---$)/m);
  return documents.map((text) => (text.includes(DISABLED) ? text : text.replace(VARIABLE, replace))).join('');
}
