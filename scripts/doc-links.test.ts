import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from './paths';

const PAGES = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name)),
].filter((name) => name.endsWith('.md'));

function withoutCodeBlocks(file: string): string {
  return readFileSync(file, 'utf8').replace(/^```.*?^```/gms, '');
}

/** The anchors that GitHub makes from a page's headings. */
function anchorsOf(file: string): string[] {
  return [...withoutCodeBlocks(file).matchAll(/^#+ (.+)/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function resolves(link: string, page: string): boolean {
  const [path, anchor] = link.split('#');
  const target = path ? resolve(dirname(page), path) : page;
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

it.each(PAGES)('resolves every relative link and anchor in %s', (name) => {
  const page = join(ROOT, name);
  const links = [...withoutCodeBlocks(page).matchAll(/\]\((?!https?:)([^()]+)\)/g)].map(([, link = '']) => link);
  expect(links.filter((link) => !resolves(link, page))).toEqual([]);
});
