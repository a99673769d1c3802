// Makes the reference from docs/: each page as HTML, and each scene in it as an example that can be opened.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { Marked, type RendererObject, type Tokens } from "marked";
import { namesFiles } from "./examples.ts";
import type { Example, Page, Reference } from "./types.ts";

/** These pages are about making scene, and not about using it. */
const LEFT_OUT = ["README", "architecture", "performance"];

const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** As GitHub names a heading's anchor. */
const slug = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} -]/gu, "")
    .replaceAll(" ", "-");

const fileOf = ({ lang }: Tokens.Code) => /\bfile=(\S+)/.exec(lang ?? "")?.[1];

const isScene = ({ lang }: Tokens.Code) => /^scene\b/.test(lang ?? "");

/** What the page's commands give the scene to read: an `echo` or a `printf`, or one of the page's files. */
function inputFor(file: string, blocks: Tokens.Code[]): string {
  const lines = blocks.filter(({ lang }) => lang === "console").flatMap(({ text }) => text.split("\n"));
  for (const command of lines.filter((line) => line.startsWith("$") && line.includes(`scene run ${file}`))) {
    const piped = /(?:echo|printf) '([^']*)'|echo ([^|]*) \|/.exec(command);
    if (piped) return `${(piped[1] ?? piped[2] ?? "").replaceAll("\\n", "\n").trimEnd()}\n`;
    const named = /(?:--input|<) (\S+)/.exec(command)?.[1];
    const block = named && blocks.find((one) => fileOf(one) === named);
    if (block) return `${block.text}\n`;
  }
  return "";
}

/** The other files of a page, as a scene at `own` names them. */
function filesBeside(own: string, blocks: Tokens.Code[]): Record<string, string> {
  const files: Record<string, string> = {};
  for (const block of blocks) {
    const file = fileOf(block);
    if (file && file !== own)
      files[posix.relative(posix.dirname(own), file)] = Buffer.from(`${block.text}\n`).toString("base64");
  }
  return files;
}

function link(href: string, text: string, page: string, pages: string[]): string {
  if (/^https?:/.test(href)) return `<a href="${escaped(href)}" target="_blank" rel="noreferrer">${text}</a>`;
  const example = /^\.\.\/scenarios\/([\w-]+)\.scene$/.exec(href)?.[1];
  if (example) return `<a href="#" data-example="${example}">${text}</a>`;
  const [file = "", anchor = ""] = href.split("#");
  const target = file ? file.replace(/\.md$/, "") : page;
  return pages.includes(target)
    ? `<a href="#" data-page="${target}" data-anchor="${escaped(anchor)}">${text}</a>`
    : text;
}

function readPage(folder: string, name: string, pages: string[], examples: Example[]): Page {
  const markdown = readFileSync(join(folder, `${name}.md`), "utf8");
  const title = /^# (.*)/.exec(markdown)?.[1] ?? name;
  const blocks = new Marked().lexer(markdown).filter((token): token is Tokens.Code => token.type === "code");
  let heading = title;
  let number = 0;
  const renderer: RendererObject = {
    html: ({ text }) => (text.startsWith("<!--") ? "" : escaped(text)),
    heading({ depth, text, tokens }) {
      heading = text.replaceAll("`", "");
      return `<h${depth + 2} id="doc-${slug(text)}">${this.parser.parseInline(tokens)}</h${depth + 2}>`;
    },
    link({ href, tokens }) {
      return link(href, this.parser.parseInline(tokens), name, pages);
    },
    image({ href, text }) {
      if (!href.endsWith(".svg") || !existsSync(join(folder, href))) return "";
      return `<img alt="${escaped(text)}" src="data:image/svg+xml;base64,${readFileSync(join(folder, href), "base64")}">`;
    },
    code(block) {
      const file = fileOf(block);
      const code = `<pre>${escaped(block.text)}</pre>`;
      if (!isScene(block))
        return `<figure><figcaption>${escaped(file ?? (block.lang === "output" ? "It prints" : ""))}</figcaption>${code}</figure>`;
      const key = `docs/${name}/${++number}`;
      const own = file ?? "main.scene";
      examples.push({
        key,
        name: heading,
        title: heading,
        audience: "",
        text: `${block.text}\n`,
        input: inputFor(own, blocks),
        files: namesFiles(block.text) ? filesBeside(own, blocks) : {},
      });
      const button = `<button type="button" data-example="${key}">Open in the editor</button>`;
      return `<figure class="example"><figcaption>${escaped(file ?? "")}${button}</figcaption>${code}</figure>`;
    },
  };
  return { name, title, html: new Marked({ renderer }).parse(markdown, { async: false }) };
}

export function readReference(root: string): Reference {
  const folder = join(root, "docs");
  const index = readFileSync(join(folder, "README.md"), "utf8");
  // The pages come in the order of the manual's index, and any others last.
  const rank = (name: string) => index.indexOf(`(${name}.md)`) >>> 0;
  const names = readdirSync(folder)
    .filter((file) => file.endsWith(".md"))
    .map((file) => file.slice(0, -".md".length))
    .filter((name) => !LEFT_OUT.includes(name))
    .sort((a, b) => rank(a) - rank(b));
  const examples: Example[] = [];
  return { pages: names.map((name) => readPage(folder, name, names, examples)), examples };
}
