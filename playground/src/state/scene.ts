// A scene as the page holds it.

import type { Layout } from "../protocol";

export interface Scene {
  id: string;
  name: string;
  text: string;
  input: string;
  /** How many files go with it. They are stored apart. */
  fileCount: number;
  /** Changes whenever its files do. */
  filesVersion: string;
}

/** The layouts that were on the screen at Stop, with the scene that they are for. */
export interface Kept extends Pick<Scene, "text" | "input" | "filesVersion"> {
  layouts: Layout[];
  /** The rounds for a search that had found no layout yet. */
  rounds: number;
  /** Whether they have been written into the text, which then holds them itself. */
  isWritten: boolean;
}

export const BLANK: Scene = { id: "", name: "scene", text: "", input: "", fileCount: 0, filesVersion: "" };

export const uniqueName = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;

/** The editor has only one sort of line end. */
export const withPlainLineEnds = (text: string) => text.replace(/\r\n?/g, "\n");
