import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runProgram } from '../../lab/run-program';

/** What npm and Vitest set for this process, which a user's shell would not have. */
const INHERITED = /^(?:npm_(?!config_(?:registry|cache|userconfig)$)|NODE_ENV$|VITEST|PROBEDECK_|INIT_CWD$)/;

/** A Node release and its npm, on a PATH with no compiler, make or Python. */
export class BareNode {
  readonly node: string;
  /** The only folder on its PATH. */
  readonly bin: string;

  constructor(node: string, bin: string) {
    this.node = node;
    this.bin = bin;
    mkdirSync(bin, { recursive: true });
    const programs = { node, npm: join(dirname(node), 'npm'), sh: '/bin/sh', install: '/usr/bin/install' };
    for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(bin, name));
  }

  /** Resolves to the output of a shell command. */
  shell(command: string, { cwd, env }: { cwd: string; env?: Record<string, string> }): Promise<string> {
    const unset = Object.keys(process.env).filter((name) => INHERITED.test(name));
    return runProgram('/bin/sh', ['-c', command], {
      cwd,
      env: {
        ...Object.fromEntries(unset.map((name) => [name, undefined])),
        PATH: this.bin,
        npm_config_prefer_offline: 'true',
        npm_config_audit: 'false',
        ...env,
      },
    });
  }
}
