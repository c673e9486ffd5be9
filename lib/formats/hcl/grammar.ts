import type { Parser } from 'web-tree-sitter';

let loading: Promise<Parser> | undefined;

async function load(): Promise<Parser> {
  const { Language, Parser } = await import('web-tree-sitter');
  await Parser.init();
  const grammar = import.meta.resolve('@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm');
  return new Parser().setLanguage(await Language.load(new URL(grammar)));
}

/** Its WebAssembly is compiled on the first call, so that only those who have HCL files pay for it. */
export function loadParser(): Promise<Parser> {
  return (loading ??= load());
}
