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

/** The lines of the container that has this name, or else of the first whose name is an expression. */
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
  const nameOf = (container: TemplateLine[]): string | undefined =>
    container
      .map(({ text }) => text.slice(container[0] ? indentOf(container[0]) + 2 : 0))
      .find((text) => text.startsWith('name:'))
      ?.replace(/^name:|["'\s]/g, '');
  return (
    containers.find((each) => nameOf(each) === name) ?? containers.find((each) => nameOf(each)?.includes('{{')) ?? []
  );
}
