/** A line of a template. It cannot be parsed before it is rendered, so only its indentation is used. */
export interface TemplateLine {
  text: string;
  number: number;
}

function indentOf({ text }: TemplateLine): number {
  return text.search(/\S/);
}

/** An action or a comment, whose own indentation means nothing. */
function isAside({ text }: TemplateLine): boolean {
  return /^\s*(?:\{\{|#|$)/.test(text);
}

/** A line, with those below it that are indented further. */
export function blockAt(lines: TemplateLine[], first: TemplateLine): TemplateLine[] {
  const rest = lines.filter(({ number }) => number > first.number);
  const isItem = (line: TemplateLine): boolean => line.text.trimStart().startsWith('- ');
  const holds = (line: TemplateLine): boolean =>
    isAside(line) || indentOf(line) + Number(isItem(line) && !isItem(first)) > indentOf(first);
  const end = rest.findIndex((line) => !holds(line));
  return [first, ...(end < 0 ? rest : rest.slice(0, end))];
}

function writtenName(container: TemplateLine[]): string {
  const keys = container.map(({ text }) => text.slice(container[0] ? indentOf(container[0]) + 2 : 0));
  return keys.find((text) => text.startsWith('name:'))?.replace(/^name:|["'\s]/g, '') ?? '';
}

/** How much of a rendered name is written out, around the actions. Below 0 if it cannot be that name. */
function fit(written: string, name: string): number {
  const literals = written.split(/\{\{[^}]{0,500}\}\}/);
  const fits = literals.length > 1 ? literals.every((literal) => name.includes(literal)) : written === name;
  return fits ? literals.join('').length : -1;
}

/** The lines of the container whose name fits best. Empty if there is none. */
export function containerLines(template: string, list: string, name: string): TemplateLine[] {
  const lines = template.split('\n').map((text, index) => ({ text, number: index + 1 }));
  const containers = lines
    .filter(({ text }) => text.trim() === `${list}:`)
    .flatMap((heading) => {
      const block = blockAt(lines, heading);
      const items = block.filter(({ text }) => text.trimStart().startsWith('- '));
      return items
        .filter((item) => items[0] && indentOf(item) === indentOf(items[0]))
        .map((item) => blockAt(block, item));
    });
  const scored = containers.map((container) => ({ container, score: fit(writtenName(container), name) }));
  return scored.filter(({ score }) => score >= 0).sort((a, b) => b.score - a.score)[0]?.container ?? [];
}
