import {
  fileNameFor,
  isDocs,
  listFiles,
  LOCAL_FOLDER,
  ownerFinder,
  readJsonIfValid,
  sha256,
  writeAtomically,
} from '@codedecay/core';
import type { CheckKey, Folder, Project } from '@codedecay/core';
import { digestOfFiles } from '../plan/digests';
import { dependencyFinder } from '../workspace/graph';

const FOLDER = `${LOCAL_FOLDER}/memory`;

interface Stored {
  formatVersion: 1;
  /** A digest of all that the check read. */
  state: string;
  records: Record<string, Record<string, unknown>>;
}

/** What a check keeps for its next run. Each check has one file, and a damaged or outdated one is ignored. */
export class Memory {
  private stored?: Stored;

  constructor(
    private readonly key: CheckKey,
    private readonly workspace: Folder,
    private readonly projects: Project[],
  ) {}

  record(name: string): Record<string, unknown> {
    return ((this.stored ??= this.load()).records[name] ??= {});
  }

  save(): void {
    if (!this.stored) return;
    const body = JSON.stringify(this.stored);
    writeAtomically(this.path, `{"sha256":"${sha256(body)}","memory":${body}}`);
  }

  private get path(): string {
    return this.workspace.path(`${FOLDER}/${fileNameFor(this.key.check.id)}.json`);
  }

  private load(): Stored {
    const state = this.state();
    const { sha256: digest, memory } = readJsonIfValid<{ sha256?: string; memory?: Stored }>(this.path) ?? {};
    const isSound = memory?.formatVersion === 1 && sha256(JSON.stringify(memory)) === digest;
    return this.key.check.cache && isSound && memory.state === state
      ? memory
      : { formatVersion: 1, state, records: {} };
  }

  private state(): string {
    const { key, workspace, projects } = this;
    const { project } = key.check;
    const read = dependencyFinder(projects)(project).add(project);
    const ownerOf = ownerFinder(projects);
    const isRead = (file: string) => {
      const owner = ownerOf(file);
      const isNear = !owner || key.check.root === '.' || read.has(owner.name);
      return isNear && !isDocs(file);
    };
    return sha256(
      JSON.stringify([key, digestOfFiles(workspace, listFiles(workspace.path()).filter(isRead))]),
    );
  }
}
