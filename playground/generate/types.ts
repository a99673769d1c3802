// What the build makes of scenarios/ and docs/ for the page.

export interface Example {
  /** The name of its file in scenarios/, or `docs/PAGE/NUMBER`. */
  key: string;
  name: string;
  title: string;
  audience: string;
  text: string;
  input: string;
  /** The files that it reads, in base64, by their paths. */
  files: Record<string, string>;
}

export interface Page {
  name: string;
  title: string;
  html: string;
}

export interface Reference {
  pages: Page[];
  examples: Example[];
}
