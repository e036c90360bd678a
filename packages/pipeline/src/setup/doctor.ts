import { frameworksOf, type Adapter } from '@codedecay/adapters';
import {
  compareText,
  CONFIG_FILES,
  detectPackageManager,
  groupBy,
  LOCAL_FOLDER,
  unique,
  WORKSPACE_PROJECT,
  writeAtomically,
} from '@codedecay/core';
import type { DoctorReport, Folder, Recommendation, Signal } from '@codedecay/core';
import { isSeq, parseDocument, stringify } from 'yaml';
import { openFolder, workspaceProject } from '../workspace/workspace';
import { ignoreLocalFolder } from '../workspace/local-folder';
import { discoverProjects } from '../workspace/discover';
import { accountOf } from './account';
import { findRootToSetUp } from '../workspace/root';
import { detectTools, type Found } from './detections';
import { sectionsFor } from './entries-for';

export const PREVIEW_FILE = `${LOCAL_FOLDER}/config-preview.yml`;

const PRIORITIES = ['high', 'medium', 'low'];
const LANGUAGES: [RegExp, string][] = [
  [/^(package|tsconfig)\.json$/, 'javascript-typescript'],
  [/^(pom\.xml|build\.gradle(\.kts)?)$/, 'java'],
  [/^(pyproject\.toml|setup\.py|requirements\.txt|pytest\.ini)$/, 'python'],
  [/^go\.mod$/, 'go'],
  [/^Cargo\.toml$/, 'rust'],
];
const CI_FILES = {
  '.github/workflows': 'github-actions',
  '.gitlab-ci.yml': 'gitlab-ci',
  '.circleci': 'circleci',
  Jenkinsfile: 'jenkins',
};

/** Says for each project which checks are ready. It only reads files, and a broken config does not stop it. */
export function doctor({
  cwd = process.cwd(),
  writeConfigPreview,
}: { cwd?: string; writeConfigPreview?: boolean } = {}): DoctorReport {
  const workspace = openFolder(findRootToSetUp(cwd));
  if (writeConfigPreview) {
    ignoreLocalFolder(workspace.workspaceRoot);
    writeAtomically(workspace.path(PREVIEW_FILE), configPreview(workspace));
  }
  return examine(workspace);
}

export function examine(workspace: Folder): DoctorReport {
  const projects = discoverProjects(workspace);
  const found = detectTools(workspace, projects);
  const byProject = groupBy(found, ({ project }) => project.name);

  const signals = [
    ...workspaceSignals(workspace),
    ...unique(['.', ...projects.map(({ root }) => root)]).flatMap((root) =>
      folderSignals(workspace.at(root)),
    ),
    ...found.flatMap((one) => signalsOf(one, workspace)),
  ];
  return {
    tool: 'CodeDecay',
    cwd: workspace.workspaceRoot,
    signals: sortedSignals(signals),
    recommendations: [...groupBy(found, ({ adapter }) => adapter)]
      .flatMap(([adapter, places]) => recommend(adapter, places, workspace))
      .sort(
        (a, b) =>
          PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) ||
          compareText(a.tool.name, b.tool.name),
      ),
    projects: [...projects, ...(byProject.has(WORKSPACE_PROJECT) ? [workspaceProject] : [])].map(
      ({ name, root }) => ({
        name,
        root,
        checks: (byProject.get(name) ?? []).map(({ adapter, state, reason, install }) => ({
          adapter: adapter.kind,
          state,
          reason,
          install,
        })),
      }),
    ),
    account: accountOf(found, projects, excludedIn(workspace)),
    safety: {
      commandsExecuted: false,
      toolsInstalled: false,
      networkUsed: false,
      llmCalled: false,
      telemetrySent: false,
    },
  };
}

/** `gate.exclude` as it is written, so that a wrong value elsewhere in the config does not hide it. */
function excludedIn(workspace: Folder): string[] {
  const text = CONFIG_FILES.map((file) => workspace.read(file)).find((one) => one !== undefined);
  const config = parseDocument(text ?? '');
  const exclude = config.errors.length === 0 ? config.getIn(['gate', 'exclude']) : undefined;
  return (isSeq(exclude) ? exclude.toJSON() : [exclude ?? []].flat()).map(String);
}

/** A config that enables what was found, with commands off. */
export function configPreview(workspace: Folder): string {
  const projects = discoverProjects(workspace);
  const sections = sectionsFor(detectTools(workspace, projects).filter(isPreviewable));
  return stringify(
    { version: 1, ...sections, safety: { allowCommands: false } },
    { aliasDuplicateObjects: false },
  );
}

/** Nothing that may use the network is ever enabled for the user, not even in a preview. */
function isPreviewable({ adapter, state, settings }: Found): boolean {
  return !adapter.tool?.mayUseNetwork && (state !== 'recommended' || settings !== undefined);
}

function recommend(adapter: Adapter, places: Found[], workspace: Folder): Recommendation[] {
  const [best] = places.toSorted((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority));
  if (!adapter.tool || !best) return [];
  const { install, ...tool } = adapter.tool;
  const packages = Array.isArray(install) ? install.join(' ') : '';
  const commands = Array.isArray(install)
    ? {
        npm: `npm install -D ${packages}`,
        pnpm: `pnpm add -D ${packages}`,
        yarn: `yarn add -D ${packages}`,
        bun: `bun add -d ${packages}`,
      }
    : install;
  return [
    {
      tool: {
        ...tool,
        name: adapter.name,
        install: commands,
        requiresExecution: true,
        codeDecayAdapter: adapter.kind,
      },
      priority: best.priority,
      reason: best.reason,
      matchedSignals: sortedSignals(places.flatMap((place) => signalsOf(place, workspace))).slice(0, 8),
      configPreview: stringify(sectionsFor(places), { aliasDuplicateObjects: false })
        .replace(/^toolAdapters: \{\}\n/, '')
        .trimEnd(),
    },
  ];
}

function signalsOf({ signals = [], project }: Found, workspace: Folder): Signal[] {
  return signals.map((signal) => ({ ...signal, source: workspace.at(project.root).relative(signal.source) }));
}

function workspaceSignals(workspace: Folder): Signal[] {
  const manager = detectPackageManager(workspace);
  return [
    ...(manager ? [{ kind: 'package-manager', value: manager.name, source: manager.source } as const] : []),
    ...Object.entries(CI_FILES)
      .filter(([source]) => workspace.has(source))
      .map(([source, value]): Signal => ({ kind: 'ci', value, source })),
  ];
}

function folderSignals(folder: Folder): Signal[] {
  return [
    ...LANGUAGES.flatMap(([pattern, value]) =>
      folder
        .find(pattern)
        .slice(0, 1)
        .map((file): Signal => ({ kind: 'language', value, source: folder.relative(file) })),
    ),
    ...frameworksOf(folder).map((signal) => ({ ...signal, source: folder.relative(signal.source) })),
  ];
}

function sortedSignals(signals: Signal[]): Signal[] {
  const byText = new Map(
    signals.map((signal) => [`${signal.kind}\0${signal.value}\0${signal.source}`, signal]),
  );
  return [...byText].sort(([a], [b]) => compareText(a, b)).map(([, signal]) => signal);
}
