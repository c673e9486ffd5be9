const VARIABLE = /\$(\$?)\{([a-z_]\w{0,200})(?::?[=-]([^}\n]{0,1000}))?\}/gi;
const DISABLED = 'kustomize.toolkit.fluxcd.io/substitute: disabled';

/** Flux's `${name}` and `${name:=default}`. One that has no value here is left as it is, since a cluster may have one. */
export function substitute(output: string, variables: ReadonlyMap<string, string>): string {
  const replace = (whole: string, escape: string, name: string, fallback?: string): string =>
    escape ? whole.slice(1) : variables.get(name) || (fallback ?? variables.get(name) ?? whole);
  const documents = output.split(/^(?=---$)/m);
  return documents.map((text) => (text.includes(DISABLED) ? text : text.replace(VARIABLE, replace))).join('');
}
