import { forEachChild, parse, type Assignment, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { matchesOf, type TextRange } from './ranges';

/** An argument as its program gets it, but that each expansion reads `$(name)`, or `?` if it has text of its own. */
export interface ShellWord {
  value: string;
  /** Where a part of the value is written in the script. */
  locate(part: TextRange): TextRange;
}

export interface ShellScript {
  /** Those inside substitutions too. A word that is no argument, such as a comment, is a command of its own. */
  commands: ShellWord[][];
  functions: Set<string>;
  /** False if some of the script may be in none of them. */
  isWhole: boolean;
}

/** One whose value is as long as its place is written letter for letter. Any other is masked whole or not at all. */
interface Piece {
  value: string;
  pos: number;
  end: number;
}

/** The parser reads the text of an expansion once more for each one that it is in. */
const MAX_EXPANSION_DEPTH = 6;
/** In characters. For each substitution that is never closed, the parser reads the rest of the script again. */
const MAX_REREAD = 250_000;

function plain(value: string, pos: number): Piece {
  return { value, pos, end: pos + value.length };
}

/** The parser gives a literal's value, but not where its backslashes were. */
function literalPieces({ text, value, pos }: Pick<Word, 'text' | 'value' | 'pos'>): Piece[] {
  if (text === value) return [plain(text, pos)];
  return matchesOf(/\\[^]|[^\\]+|\\/g, text).map(({ 0: run, index }) => ({
    value: run.replace(/^\\(?:\n|(?=\W))/, ''),
    pos: pos + index,
    end: pos + index + run.length,
  }));
}

function piecesOf(node: Word | WordPart | Assignment): Piece[] {
  const { pos, end, text } = node;
  const expansion = (name: string | null): Piece[] => [{ value: name === null ? '?' : `$(${name})`, pos, end }];
  switch (node.type) {
    case 'Assignment':
      return [plain(`${node.name}=`, pos), ...(node.value.type === 'Word' ? piecesOf(node.value) : [])];
    case 'Word':
      return node.parts?.flatMap(piecesOf) ?? literalPieces(node);
    case 'DoubleQuoted':
    case 'LocaleString':
      return node.parts.flatMap(piecesOf);
    case 'Literal':
      return literalPieces(node);
    case 'SingleQuoted':
      return [plain(node.value, pos + 1)];
    case 'AnsiCQuoted':
      return [plain(text.slice(2).replace(/'$/, ''), pos + 2)];
    case 'SimpleExpansion':
      return expansion(text.slice(1));
    case 'ParameterExpansion':
      return expansion(/^\$\{\w+:?[-=+](?!"?\$|["']{0,2}\})/.test(text) ? null : node.parameter);
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return expansion(/\b(?:echo|printf)\b|<<</.test(text) ? null : (/^\$\((\w+)\)$/.exec(text)?.[1] ?? '_'));
    case 'ArithmeticExpansion':
    case 'BraceExpansion':
    case 'ExtendedGlob':
    case 'Glob':
      return [plain(text, pos)];
  }
}

function wordOf(pieces: Piece[]): ShellWord {
  let places: TextRange[] | undefined;
  return {
    value: pieces.map(({ value }) => value).join(''),
    locate([start, stop]) {
      places ??= pieces.flatMap(({ value: { length }, pos, end }) =>
        Array.from({ length }, (_, at): TextRange => (length === end - pos ? [pos + at, pos + at + 1] : [pos, end])),
      );
      return [places[start]?.[0] ?? 0, places[stop - 1]?.[1] ?? 0];
    },
  };
}

export function splitScript(script: string): ShellScript {
  if (matchesOf(/[$<>]\(/g, script).length * script.length > MAX_REREAD) {
    return { commands: [], functions: new Set(), isWhole: false };
  }
  const comments = matchesOf(/(?<!\S)#.*/g, script);
  const commands = comments.map(({ 0: text, index }) => [wordOf([plain(text.slice(1), index + 1)])]);
  const functions = new Set<string>();
  let isWhole = true;
  const taken = new Set<SyntaxNode>();
  const take = (node: Word | Assignment): ShellWord => {
    taken.add(node.type === 'Assignment' ? node.value : node);
    return wordOf(piecesOf(node));
  };
  // A line that ends in a backslash was meant to go on, also in a file from Windows.
  const root = parse(script.replaceAll('\\\r\n', '\\\n '));
  // A list that grows, since a script can nest deeper than the stack.
  const nodes: [SyntaxNode, depth: number][] = [[root, 0]];
  for (const [node, depth] of nodes) {
    // Within escaped backticks, positions are those of another text.
    if (depth > MAX_EXPANSION_DEPTH || (node.type === 'Script' && node.source !== undefined)) {
      isWhole = false;
      continue;
    }
    if (node.type === 'Script') {
      if (node.errors?.length) isWhole = false;
    } else if (node.type === 'Command') {
      const assignments = node.prefix.filter((part) => part.type === 'Assignment');
      commands.push([...assignments, ...(node.name ? [node.name] : []), ...node.args].map(take));
    } else if (node.type === 'ArrayValue') commands.push(node.elements.map(take));
    else if (node.type === 'Function') functions.add(node.name.value);
    else if (node.type === 'HereDocBody')
      commands.push([wordOf(node.parts?.flatMap(piecesOf) ?? [plain(node.text, node.pos)])]);
    else if (node.type === 'HereString' && node.target)
      commands.push([wordOf([plain('<<<', node.pos)]), take(node.target)]);
    else if (node.type === 'Word' && !taken.has(node)) commands.push([take(node)]);
    else if (node.type === 'ParameterExpansion' && node.operation?.type === 'Default') {
      // A default is as good as an assignment.
      const { operator, operand } = node.operation;
      taken.add(operand);
      if (/[-=]/.test(operator))
        commands.push([wordOf([plain(`${node.parameter}=`, node.parameterPos), ...piecesOf(operand)])]);
      else commands.push([take(operand)]);
    }
    forEachChild(node, (child) => nodes.push([child, depth + Number(/Expansion|Substitution/.test(node.type))]));
  }
  return { commands, functions, isWhole };
}
