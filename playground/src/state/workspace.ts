// The one owner of the open scene, its files and its latest run. The panels change these only through its methods, and
// show them when it tells them to.

import type { Engine } from "../engine/engine";
import type { Files } from "../engine/messages";
import { toast } from "../notices";
import type { Job } from "../protocol";
import { filesOf, findExample, isExample } from "./examples";
import { FIRST_ROUNDS, type Result, type Run, Runner } from "./runner";
import { BLANK, type Kept, type Scene, uniqueName, withPlainLineEnds } from "./scene";
import * as storage from "./storage";

/** `opened` is for another scene, and `changed` for any change of the open one. `changed` also follows `opened`. */
type Happening = "opened" | "changed" | "ran";

type Choice = Pick<Job, "scenario" | "level" | "formula">;

const NO_CHOICE: Choice = { scenario: null, level: null, formula: null };

const FIELDS = ["name", "text", "input", "fileCount", "filesVersion"] as const;

export class Workspace {
  private state = {
    scene: BLANK,
    files: new Map() as Files,
    kept: null as Kept | null,
    choice: NO_CHOICE,
    /** The scene's stored fields as this tab last saw them. Any difference is another tab's work. */
    seen: undefined as Partial<Scene> | undefined,
  };
  private readonly runner = new Runner(() => this.tell("ran"));
  private readonly listeners: [Happening, () => void][] = [];
  private readonly awaitingResult: (() => void)[] = [];
  private openings = 0;
  /** Grows each time that another scene is opened. A copy that an edit makes is not another scene. */
  visit = 0;

  constructor() {
    addEventListener("storage", ({ key }) => key === this.scene.id && this.takeOtherTabsWork());
    addEventListener("pageshow", () => this.takeOtherTabsWork());
  }

  get scene(): Readonly<Scene> {
    return this.state.scene;
  }

  get files(): Files {
    return this.state.files;
  }

  get run(): Run {
    return this.runner.run;
  }

  /** The worker that holds the board of the result. */
  get viewer(): Engine {
    return this.runner.viewer;
  }

  on(happening: Happening, listener: () => void): void {
    this.listeners.push([happening, listener]);
  }

  private tell(happening: Happening): void {
    for (const [own, listener] of this.listeners) if (own === happening) listener();
    if (happening === "ran") for (const wake of this.awaitingResult.splice(0)) wake();
  }

  /** Waits until the text as it stands has a result, or will get none. */
  async result(): Promise<Result | undefined> {
    while (this.run.phase === "running") await new Promise<void>((wake) => this.awaitingResult.push(wake));
    return this.run.result;
  }

  // Opening

  /** Returns false if there is no such scene. */
  async open(id: string): Promise<boolean> {
    const example = isExample(id) ? await findExample(id) : undefined;
    if (!example) {
      const scene = storage.load(id);
      if (scene) await this.show(scene, storage.loadFiles(scene));
      return scene !== undefined;
    }
    const files = filesOf(example);
    const input = storage.loadFields(id)?.input ?? example.input;
    await this.show({ ...BLANK, id, name: example.name, text: example.text, input, fileCount: files.size }, files);
    return true;
  }

  /** Stores a new scene of the user's own, without opening it. */
  async store(fields: Pick<Scene, "name" | "text"> & Partial<Scene>, files: Files = new Map()): Promise<Scene> {
    const scene = storage.create({ ...fields, fileCount: files.size });
    if (files.size > 0) await storage.changeFiles(scene.id, files);
    return scene;
  }

  async openNew(fields: Pick<Scene, "name" | "text"> & Partial<Scene>, files: Files = new Map()): Promise<void> {
    await this.show(await this.store(fields, files), files);
  }

  private async show(scene: Scene, loading: Files | Promise<Files>): Promise<void> {
    const own = ++this.openings;
    const seen = storage.loadFields(scene.id);
    const files = await loading;
    if (own !== this.openings) return;
    this.visit++;
    this.state = {
      scene: { ...scene, text: withPlainLineEnds(scene.text), input: withPlainLineEnds(scene.input) },
      files,
      kept: storage.loadKept(scene.id),
      choice: NO_CHOICE,
      seen,
    };
    storage.setCurrent(scene.id);
    this.runner.setFiles(files);
    this.tell("opened");
    this.tell("changed");
    this.start();
  }

  // Changing

  edit(fields: Partial<Pick<Scene, "text" | "input">>): void {
    const isSame = Object.entries(fields).every(([field, value]) => this.scene[field as keyof Scene] === value);
    if (isSame) return;
    this.save(fields);
    this.start();
  }

  rename(name: string): void {
    this.save({ name });
  }

  async changeFiles(added: Files, removed: string[] = []): Promise<void> {
    const { state } = this;
    const files = new Map([...state.files, ...added]);
    for (const path of removed) files.delete(path);
    // Files are looked for only if the count is above 0, so that goes first. Another tab may have added some.
    this.save({ fileCount: Math.max(1, files.size) });
    const { id } = state.scene;
    await storage.changeFiles(id, added, removed);
    const filesVersion = uniqueName();
    if (state !== this.state) {
      const stored = storage.load(id);
      if (stored) storage.saveFields(id, { ...stored, filesVersion });
      return;
    }
    this.save({ filesVersion });
    await this.reloadFiles();
  }

  private async reloadFiles(): Promise<void> {
    const { state } = this;
    const files = await storage.loadFiles(state.scene);
    if (state !== this.state) return;
    state.files = files;
    this.runner.setFiles(files);
    this.tell("changed");
    this.start();
  }

  /** Writes only the given fields, so that what another tab has done to the others stays. */
  private save(fields: Partial<Scene>): void {
    const { state } = this;
    const { id } = state.scene;
    const stored = storage.loadFields(id);
    const clashes = (["text", "input"] as const).some(
      (field) => field in fields && stored !== undefined && stored[field] !== state.seen?.[field],
    );
    const isOnlyInput = Object.keys(fields).every((field) => field === "input");
    const isDeleted = state.seen !== undefined && stored === undefined;
    if (!clashes) this.takeOtherTabsWork();
    state.scene = { ...state.scene, ...fields };
    if (isExample(id) ? !isOnlyInput : clashes || isDeleted) {
      this.continueInCopy();
      if (clashes && !isExample(id)) toast("Another tab has changed this scene, so your edit has gone into a copy.");
    } else {
      const record = isExample(id) ? fields : state.scene;
      if (storage.saveFields(id, record)) state.seen = record;
    }
    this.tell("changed");
  }

  /** An example stays as it is, and so does a text that another tab has written meanwhile. */
  private continueInCopy(): void {
    const { state } = this;
    state.scene = storage.create(state.scene);
    const { id } = state.scene;
    state.seen = storage.loadFields(id);
    storage.setCurrent(id);
    storage.saveKept(id, state.kept);
    if (state.files.size > 0) void storage.changeFiles(id, state.files);
  }

  private takeOtherTabsWork(): void {
    const { state } = this;
    const stored = storage.loadFields(state.scene.id);
    const changed = FIELDS.filter((field) => stored?.[field] !== undefined && stored[field] !== state.seen?.[field]);
    if (!stored || changed.length === 0) return;
    state.scene = { ...state.scene, ...Object.fromEntries(changed.map((field) => [field, stored[field]])) };
    state.seen = stored;
    this.tell("changed");
    if (changed.includes("filesVersion")) void this.reloadFiles();
    if (changed.includes("text") || changed.includes("input")) this.start();
  }

  // Running

  private start(known?: Pick<Job, "rounds" | "layouts">): void {
    const { scene, choice } = this.state;
    const kept = this.keptFits() ? this.state.kept : null;
    const { rounds, layouts } = kept ?? known ?? { rounds: FIRST_ROUNDS, layouts: [] };
    void this.runner.start({ text: scene.text, input: scene.input, ...choice, rounds, layouts }, kept !== null);
  }

  /** Shows another of the scene's boards, or a formula on it. Searches that have ended are not made again. */
  choose(choice: Partial<Choice>): void {
    this.state.choice = { ...this.state.choice, ...choice };
    this.start(this.run.phase === "done" ? this.run.result.job : undefined);
  }

  stop(): void {
    const result = this.runner.stop();
    if (!result) return;
    const { text, input, filesVersion } = this.scene;
    const { layouts, rounds } = result.job;
    this.keep({ text, input, filesVersion, layouts, rounds, isWritten: false });
  }

  /** Runs the scene afresh. A kept layout that is on the screen gives way to the new search. */
  runAgain(): void {
    if (this.run.phase === "kept") this.keep(null);
    this.start();
  }

  // The kept layout

  private keep(kept: Kept | null): void {
    this.state.kept = kept;
    storage.saveKept(this.scene.id, kept);
    this.tell("changed");
  }

  private keptFits(): boolean {
    const { kept, scene } = this.state;
    return kept?.text === scene.text && kept.input === scene.input && kept.filesVersion === scene.filesVersion;
  }

  /** Whether a layout was kept for an earlier text, to which the user can go back. */
  get hasEarlierLayout(): boolean {
    const { kept, scene } = this.state;
    return kept !== null && !kept.isWritten && kept.filesVersion === scene.filesVersion && !this.keptFits();
  }

  goBackToLayout(): void {
    const { kept } = this.state;
    if (kept) this.edit({ text: kept.text, input: kept.input });
  }

  discardLayout(): void {
    this.keep(null);
  }

  /** Puts the layouts that are shown in place of their searches. Returns false if that cannot be done. */
  writeLayout(): boolean {
    const text = this.run.result?.report.textWithLayouts;
    if (!text) return false;
    if (this.state.kept && this.keptFits()) this.keep({ ...this.state.kept, isWritten: true });
    this.edit({ text });
    return true;
  }
}
