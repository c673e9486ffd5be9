// Runs the Dockerfile's steps without a container engine. Each stage is a folder, which stands for its `/`.
import { cpSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { userInfo } from 'node:os';
import picomatch from 'picomatch';
import { ROOT } from '../../scripts/paths';

const DOCKERFILE = linesOf('Dockerfile').map((line) => {
  const [instruction = '', ...words] = line.split(' ');
  return { instruction, text: words.join(' '), words };
});

/** The major version of the base image. */
export const IMAGE_NODE = DOCKERFILE.find(({ text }) => text.startsWith('NODE_VERSION='))?.text.split('=')[1] ?? '';

export interface Stage {
  root: string;
  workdir: string;
  env: Record<string, string>;
  entrypoint: string[];
  cmd: string[];
}

type Shell = (command: string, options: { cwd: string; env: Record<string, string> }) => Promise<unknown>;

function linesOf(file: string): string[] {
  return readFileSync(join(ROOT, file), 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'));
}

const IGNORE_RULES = linesOf('.dockerignore').map((line) => {
  const pattern = line.replace(/^!/, '');
  return { keeps: line !== pattern, matches: picomatch([pattern, `${pattern}/**`], { dot: true }) };
});

/** As in Docker, the last rule that matches the path, or a folder above it, decides. */
export function isInBuildContext(path: string): boolean {
  return IGNORE_RULES.findLast(({ matches }) => matches(path))?.keeps ?? true;
}

function copyContext(source: string, target: string): void {
  const filter = (path: string): boolean => isInBuildContext(relative(ROOT, path));
  for (const name of readdirSync(join(ROOT, source))) {
    cpSync(join(ROOT, source, name), join(target, name), { recursive: true, filter });
  }
}

/** Resolves to the stages, in order. An instruction that it does not know is an error. */
export async function buildStages(folder: string, shell: Shell): Promise<Stage[]> {
  const stages = new Map<string, Stage>();
  let stage!: Stage;
  const inStage = (text: string): string => text.replace(/(?<=^|[ =])\//g, `${stage.root}/`);
  const pathOf = (path: string, { root, workdir } = stage): string => join(root, posix.resolve(workdir, path));
  const { uid, gid } = userInfo();

  for (const { instruction, text, words } of DOCKERFILE) {
    switch (instruction) {
      case 'FROM': {
        const name = words[2] ?? 'image';
        stage = { root: join(folder, name), workdir: '/', env: {}, entrypoint: [], cmd: [] };
        stages.set(name, stage);
        break;
      }
      case 'WORKDIR':
        stage.workdir = posix.resolve(stage.workdir, text);
        mkdirSync(pathOf('.'), { recursive: true });
        break;
      case 'ENV':
        Object.assign(stage.env, Object.fromEntries(words.map((word) => inStage(word).split('='))));
        break;
      case 'COPY': {
        const [source = '', target = ''] = words.slice(-2);
        const from = /^--from=(\S+)/.exec(text)?.[1];
        if (!from) copyContext(source, pathOf(target));
        else cpSync(pathOf(source, stages.get(from)), pathOf(target), { recursive: true, verbatimSymlinks: true });
        break;
      }
      case 'RUN':
        // Whoever runs the test stands for the base image's user `node`.
        await shell(inStage(text).replace('-o node -g node', `-o ${uid} -g ${gid}`), {
          cwd: pathOf('.'),
          env: stage.env,
        });
        break;
      case 'ENTRYPOINT':
        stage.entrypoint = (JSON.parse(text) as string[]).map(inStage);
        break;
      case 'CMD':
        stage.cmd = (JSON.parse(text) as string[]).map(inStage);
        break;
      // These mean something only to an engine.
      case 'ARG':
      case 'USER':
      case 'EXPOSE':
        break;
      default:
        throw new Error(`Add ${instruction} to buildStages, or the Dockerfile cannot be tested.`);
    }
  }
  return [...stages.values()];
}
