// Ties the panels to the workspace, and opens the first scene.

import { Board } from "./board/board";
import { setUpMenus } from "./dom";
import { Editor } from "./editor/editor";
import { InputBox } from "./editor/input";
import { Language } from "./editor/language";
import { setUpDownloads } from "./panels/downloads";
import { setUpDrops } from "./panels/drops";
import { setUpFiles } from "./panels/files";
import { setUpReference } from "./panels/reference";
import { Results } from "./panels/results";
import { openOrFirst, setUpScenes } from "./panels/scenes";
import { openLink, setUpSharing } from "./panels/sharing";
import * as storage from "./state/storage";
import { Workspace } from "./state/workspace";

async function openFirstScene(): Promise<void> {
  if (!(await openLink(workspace))) await openOrFirst(workspace, storage.current());
}

const workspace = new Workspace();
const language = new Language(workspace);
const board = new Board(workspace);
new Results(workspace, new Editor(workspace, language), new InputBox(workspace));
setUpMenus();
setUpScenes(workspace);
setUpFiles(workspace);
setUpDrops(workspace);
setUpDownloads(workspace, board, language.engine);
setUpSharing(workspace);
setUpReference(workspace);
void openFirstScene();
