// Ties the panels to the scene that is open.

import { Board } from "./board";
import { byId, plural, setChoices, toast } from "./dom";
import { offerDownloads } from "./downloads";
import { Editor } from "./editor";
import { Engine, unlessCancelled } from "./engine";
import { candidates, listenForFiles } from "./intake";
import { Language } from "./language";
import * as library from "./library";
import { fromFragment, toFragment } from "./link";
import type { Files, Report } from "./protocol";
import { showListing, showMessage, showStatus, showVerdict } from "./results";
import { Runner } from "./runner";

const FIRST_EXAMPLE = "example:stealth";
const EMPTY = "kind Lamp reaches diamond 2\ngrid 8x12\n\ncount uncovered\n";
/** A run that ends sooner than this, in milliseconds, does not make the status flicker. */
const QUIET = 150;

const menu = byId<HTMLSelectElement>("scenes");
const input = byId<HTMLTextAreaElement>("input");
const scenarios = byId<HTMLSelectElement>("scenario");
const turns = byId<HTMLSelectElement>("turn");

let scene = library.create("scene", EMPTY);
let files: Files = new Map();
let chosen: { scenario: string | null; turn: string | null } = { scenario: null, turn: null };
let statusTimer: ReturnType<typeof setTimeout> | undefined;

const engine = new Engine();
const language = new Language();
const editor = new Editor(byId("editor"), language, edited);
const board = new Board(
  engine,
  () => runner.shown !== null,
  (change) => editor.apply(change),
  endSearch,
);
const runner: Runner = new Runner(engine, {
  began() {
    clearTimeout(statusTimer);
    statusTimer = setTimeout(() => showStatus("running", "Running…"), QUIET);
  },
  async ran(report, isLast) {
    const job = runner.shown;
    showReport(report);
    await board.update(report);
    if (runner.shown !== job || !(isLast || runner.isSearching)) return;
    clearTimeout(statusTimer);
    if (isLast) showVerdict(report);
    else showStatus("searching", "Searching; this is the best so far");
  },
  kept: (report) => board.update(report),
  failed(message) {
    clearTimeout(statusTimer);
    showStatus("error", "Could not run");
    showMessage(message);
    board.showNothing("");
  },
});

function run(): void {
  runner.run({ text: scene.text, input: scene.input, ...chosen });
}

function stop(): Promise<void> {
  clearTimeout(statusTimer);
  showStatus("stopped", runner.shown ? "Stopped; the best so far is kept" : "Stopped");
  return runner.stop();
}

async function endSearch(): Promise<void> {
  if (runner.isSearching) await stop();
}

function choose(choice: Partial<typeof chosen>): void {
  chosen = { ...chosen, ...choice };
  run();
}

function showReport(report: Report): void {
  editor.showDiagnostics(report.entries);
  showListing(report, { reveal: (range) => editor.reveal(range), showScenario: (scenario) => choose({ scenario }) });
  byId("input-box").hidden = !report.readsInput && (report.hasRun || !scene.input);
  if (!report.hasRun) return;
  // A scenario's name may be empty, so its value has a mark before it.
  const named = report.scenarios.map((name): [string, string] => [`:${name}`, name]);
  setChoices(
    scenarios,
    [["", "At the end of the file"], ...named],
    report.scenario === null ? "" : `:${report.scenario}`,
  );
  setChoices(
    turns,
    report.turns.map((name) => [name, name]),
    report.turn ?? "",
  );
  [scenarios.hidden, turns.hidden] = [named.length === 0, report.turns.length === 0];
}

function showMenu(): void {
  const group = (label: string, scenes: library.Scene[], title: (scene: library.Scene) => string) => {
    const options = Object.assign(document.createElement("optgroup"), { label });
    options.append(...scenes.map((entry) => new Option(title(entry), entry.id)));
    return scenes.length > 0 ? [options] : [];
  };
  const others = library.ownScenes().filter(({ id }) => id !== scene.id);
  menu.replaceChildren(
    ...group("Your scenes", library.isExample(scene) ? others : [scene, ...others], ({ name }) => name),
    ...group("Examples", library.examples, ({ text }) => text.slice("# ".length, text.indexOf("\n"))),
  );
  menu.value = scene.id;
  byId("delete").hidden = library.isExample(scene);
}

/** An example stays as it is, and so does what another tab has written: the edit goes to a copy. */
function edited(): void {
  const needsCopy = library.isExample(scene) || library.isChangedElsewhere(scene);
  const own = needsCopy ? library.create(scene.name, "") : scene;
  scene = { ...own, text: editor.text, input: input.value, fileCount: files.size };
  library.save(scene);
  if (needsCopy) showMenu();
  if (needsCopy && files.size > 0) void library.saveFiles(scene, files);
  run();
}

function useFiles(own: Files): void {
  files = own;
  for (const each of [engine, language.engine]) each.setFiles(files);
  byId("files").textContent = files.size > 2 ? `with ${plural(files.size, "file")}` : [...files.keys()].join(", ");
}

async function open(next: library.Scene): Promise<void> {
  useFiles(await library.loadFiles(next));
  editor.open(next.text);
  input.value = next.input;
  [scene, chosen] = [
    { ...next, text: editor.text },
    { scenario: null, turn: null },
  ];
  library.save(scene);
  showMenu();
  board.reset();
  showStatus("running", "Running…");
  showMessage("");
  run();
}

/** The scene that `scene new` gives. It is made in the language's worker, so that a run does not hold it up. */
async function sceneFor(dropped: Files): Promise<library.Scene> {
  language.engine.setFiles(dropped);
  let failure: unknown = new Error("There is no file here that a scene can import.");
  for (const path of candidates(dropped)) {
    try {
      return library.create(baseName(path), (await language.engine.ask("new", { path })).value);
    } catch (error) {
      failure = error;
    }
  }
  language.engine.setFiles(files);
  throw failure;
}

const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1).replace(/(?<=.)\.\w+$/, "");

/** Files that the open scene names, or that only go with a map, join that scene. Any others start a new one. */
async function takeFiles(dropped: Files): Promise<void> {
  const paths = [...dropped.keys()];
  const [text] = paths.filter((path) => path.endsWith(".scene") && !scene.text.includes(`"${path}"`));
  const isNamed = (path: string) => scene.text.includes(`"${path.split("/")[0]}`) && !files.has(path);
  if (
    text === undefined &&
    (paths.some(isNamed) || (files.size > 0 && paths.every((path) => /\.(tsx|tsj|tx|tj|ldtkl)$/.test(path))))
  ) {
    useFiles(new Map([...files, ...dropped]));
    edited();
    return library.saveFiles(scene, files);
  }
  let next: library.Scene;
  let own = dropped;
  if (text === undefined) {
    next = await sceneFor(dropped);
  } else {
    // A scene names its files from its own folder.
    const folder = text.slice(0, text.lastIndexOf("/") + 1);
    next = library.create(baseName(text), (await dropped.get(text)?.text()) ?? "");
    const beside = [...dropped].filter(([path]) => path !== text && path.startsWith(folder));
    own = new Map(beside.map(([path, file]) => [path.slice(folder.length), file]));
  }
  const stored = library.saveFiles(next, own);
  await open({ ...next, fileCount: own.size });
  return stored;
}

/** False if the address holds no scene. The fragment is then dropped, so that a reload keeps any edits. */
async function openLink(): Promise<boolean> {
  const shared = await fromFragment(location.hash).catch((error: Error) => toast(error.message));
  history.replaceState(null, "", location.pathname + location.search);
  if (!shared) return false;
  const known = [...library.examples, ...library.ownScenes()];
  const same = known.find(({ text, input }) => text === shared.text && input === shared.input);
  await open(same ?? library.create("From a link", shared.text, shared.input));
  return true;
}

async function share(): Promise<void> {
  const link = location.origin + location.pathname + (await toFragment(scene));
  const note = files.size > 0 ? " It holds the scene, but not its files." : "";
  await navigator.clipboard?.writeText(link).then(() => toast(`The link is copied.${note}`));
  if (!navigator.clipboard) prompt(`Copy this link.${note}`, link);
}

const openOrFirst = (wanted?: library.Scene) => open(wanted ?? library.find(FIRST_EXAMPLE) ?? scene);

menu.onchange = () => openOrFirst(library.find(menu.value));
input.oninput = edited;
scenarios.onchange = () => choose({ scenario: scenarios.value ? scenarios.value.slice(1) : null });
turns.onchange = () => choose({ turn: turns.value });
byId("open-empty").onclick = () => open(library.create("scene", EMPTY));
byId("share").onclick = () => share().catch(unlessCancelled(toast));
byId("format").onclick = () => editor.format();
byId("undo").onclick = () => editor.undo();
byId("again").onclick = run;
byId("stop").onclick = stop;
byId("delete").onclick = async () => {
  if (!confirm(`Delete “${scene.name}” from this browser?`)) return;
  await library.remove(scene);
  await openOrFirst(library.ownScenes()[0]);
};
byId("viewport").addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  if (event.shiftKey) editor.redo();
  else editor.undo();
});
for (const list of document.querySelectorAll("details")) {
  addEventListener("click", ({ target }) => list.firstElementChild !== target && list.removeAttribute("open"));
  addEventListener("keydown", ({ key }) => key === "Escape" && list.removeAttribute("open"));
}
addEventListener("hashchange", openLink);
listenForFiles(takeFiles);
offerDownloads({
  engine,
  name: () => scene.name,
  text: () => scene.text,
  board,
  job: () => runner.shown,
  endSearch,
});

if (!(await openLink())) await openOrFirst(library.current());
