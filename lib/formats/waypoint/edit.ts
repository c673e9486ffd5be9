import { sameJson, type JsonObject } from '../../model/collections/json';
import { limitViolations } from '../../model/probe/limits';
import { maskProbes } from '../../model/masking/masking';
import { PROBE_TYPES, type Probe, type Probes } from '../../model/probe/probe';
import type { Splice } from '../format';
import { moveBlock } from '../hcl/move-block';
import { Code, printBlocks, type NewBlock } from '../hcl/print';
import { expressionNotEditable, UnsupportedEdit } from '../hcl/refusal';
import { changeMembers, type Changes } from '../hcl/splices';
import { blockAt, valueOf, type Block } from '../hcl/tree';
import { dynamicFor, pathHolderOf, probeOf, topOf, type ContainerDeclaration } from './containers';
import { WITH_A_PORT, WITHOUT_A_PORT } from './limits';
import { numberOf, numbersIn, SETTINGS, textOf } from './settings';

function checkExpressible(before: Probe | null, after: Probes): void {
  const limits = before ? WITH_A_PORT : WITHOUT_A_PORT;
  for (const type of PROBE_TYPES) {
    const present = type === 'startup' ? null : before;
    const [breach] = sameJson(present, after[type]) ? [] : limitViolations(limits[type], present, after[type]);
    if (breach) throw new UnsupportedEdit(breach.message);
  }
  if (!sameJson(after.liveness, after.readiness)) {
    throw new UnsupportedEdit(
      'Waypoint makes the liveness and the readiness probe from the same settings, so they cannot differ.',
    );
  }
}

function checkLiteral(holder: Block | undefined, key: string): void {
  const value = valueOf(holder, key);
  if (value?.kind === 'expression') throw expressionNotEditable(value);
}

function changedNumbers(probe: Block | undefined, before: Probe, after: Probe): JsonObject {
  const changed = SETTINGS.filter(({ field }) => before[field] !== after[field]);
  for (const { field, key, fallback } of changed) {
    checkLiteral(probe, key);
    if (typeof after[field] === 'string') throw new UnsupportedEdit('Probedeck does not write new expressions.');
    if (!after[field])
      throw new UnsupportedEdit(`Waypoint always sets ${key}, so it needs a number. Its default is ${fallback}.`);
  }
  return Object.fromEntries(changed.map(({ field, key }) => [key, after[field]]));
}

/** The ignored top-level block must go, since Waypoint refuses to have two. No number of it is dropped unasked. */
function checkMovable(declaration: ContainerDeclaration, ignored: Block, before: Probe, after: Probe): void {
  const numbers = numbersIn(ignored);
  const isKept = (name: string): boolean =>
    SETTINGS.some(
      ({ field, key }) =>
        key === name && (after[field] !== before[field] || after[field] === (numbers[field] ?? before[field])),
    );
  const revivesPath = textOf(declaration.container, 'probe_path') !== undefined;
  ignored.attributes.forEach(({ name }) => checkLiteral(ignored, name));
  if (revivesPath || ignored.blocks.length > 0 || !ignored.attributes.every(({ name }) => isKept(name))) {
    throw new UnsupportedEdit(
      `Waypoint 0.6 and later ignore the probe block on line ${ignored.line}, and reject a second one. Move it into pod.container first.`,
    );
  }
}

/** A number that the block has already keeps its spelling. */
function unlessWritten(probe: Block, set: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(set).filter(([key, value]) => numberOf(probe, key) !== value));
}

/** The blocks that lead from the innermost one that is written down to a new `probe` block. */
function placeFor(declaration: ContainerDeclaration, probe: NewBlock): [Block, NewBlock] {
  if (declaration.container) return [declaration.container, probe];
  const [pod, container] = [blockAt(declaration.outer, 'pod'), { type: 'container', blocks: [probe] }];
  return pod ? [pod, container] : [declaration.outer, { type: 'pod', blocks: [container] }];
}

export function editContainer(text: string, declaration: ContainerDeclaration, probes: Probes): Splice[] {
  const [before, after] = [probeOf(declaration), probes.liveness];
  const dynamic = dynamicFor(declaration, 'probe', 'port');
  if (dynamic)
    throw new UnsupportedEdit(
      `The block on line ${dynamic.line} is dynamic, so Probedeck does not edit this probe. Edit the file by hand.`,
    );
  checkExpressible(before, probes);
  if (!before || !after) return [];
  const changes = new Map<Block, Changes>();
  const change = (block: Block, more: Changes): unknown => changes.set(block, { ...changes.get(block), ...more });

  const [pathHolder, path] = [pathHolderOf(declaration), after.httpGet?.path];
  if (pathHolder && path !== before.httpGet?.path) {
    checkLiteral(pathHolder, 'probe_path');
    // To take the path from one place would uncover that in the other, and Waypoint refuses to have both.
    if (pathHolder !== declaration.container && valueOf(declaration.container, 'probe_path')) {
      throw new UnsupportedEdit(
        'A top-level setting overrides the probe_path in pod.container. Remove one of them first.',
      );
    }
    change(pathHolder, { set: { probe_path: path } });
  }

  const [probe, ignored] = [blockAt(declaration.container, 'probe'), blockAt(topOf(declaration), 'probe')];
  const set = changedNumbers(probe, before, after);
  if (probe) change(probe, { set });
  else if (Object.keys(set).length > 0) {
    if (ignored) checkMovable(declaration, ignored, before, after);
    const moved = ignored && moveBlock(text, ignored, unlessWritten(ignored, set));
    const [holder, added] = placeFor(declaration, moved?.added ?? { type: 'probe', attributes: set });
    change(holder, { addBlocks: [added] });
    if (moved) change(declaration.outer, { removeBlocks: [moved.removed] });
  }
  return [...changes].flatMap(([block, own]) => changeMembers(text, block, own));
}

/** As much of the edit as Waypoint supports, with the numbers of an ignored block that it leaves alone. */
export function snippetOf(declaration: ContainerDeclaration, probes: Probes): string {
  const before = probeOf(declaration);
  const edited = [probes.liveness, probes.readiness].find((probe) => probe && !sameJson(probe, before)) ?? before ?? {};
  const after = maskProbes({ liveness: edited }).liveness;
  const written = blockAt(declaration.container, 'probe') ?? blockAt(topOf(declaration), 'probe');
  const numbers = SETTINGS.map(({ field, key }) => {
    const value = valueOf(written, key);
    if (after[field] !== before?.[field]) return [key, after[field] || undefined];
    return [key, value?.kind === 'expression' ? new Code(value.written) : numbersIn(written)[field]];
  });
  const [path, oldPath] = [after.httpGet?.path, valueOf(pathHolderOf(declaration), 'probe_path')];
  const keepsExpression = oldPath?.kind === 'expression' && path === before?.httpGet?.path;
  const container: NewBlock = {
    type: 'container',
    attributes: { probe_path: keepsExpression ? new Code(oldPath.written) : path },
    blocks: [{ type: 'probe', attributes: Object.fromEntries(numbers) as JsonObject }],
  };
  const note = declaration.isApp ? '# Remove any probe_path and probe block that are outside pod.\n' : '';
  return note + printBlocks({ type: declaration.isApp ? 'pod' : 'sidecar', blocks: [container] });
}
