import { adapters } from '@codedecay/adapters';
import {
  CONFIG_FILES,
  listSome,
  LOCAL_FOLDER,
  splitLines,
  unique,
  UsageError,
  WORKSPACE_PROJECT,
  type Folder,
} from '@codedecay/core';
import { Document } from 'yaml';
import { configKeyOf } from '../config';
import { workspaceProject } from '../plan/checks';
import { discoverProjects } from '../workspace/discover';
import { detectTools } from './detections';
import { configFileIn, readConfigIn, setInConfig, type Editor } from './edit';
import { entryFor, sectionsFor } from './entries-for';

const IGNORED = `**/${LOCAL_FOLDER}`;

/** Writes a first config, or leaves the user's own as it is. Returns what the user should know next. */
export function initConfig(workspace: Folder, editor: Editor, { allowCommands = false }): string[] {
  const projects = discoverProjects(workspace);
  const found = detectTools(workspace, projects).filter(({ adapter }) => !adapter.workspaceOnly);

  if (!configFileIn(editor)) {
    const sections = sectionsFor(
      found.filter(({ state }) => state === 'ready'),
      projects,
    );
    const always = adapters
      .filter(({ starter }) => starter && !starter.perProject)
      .map((adapter) => [configKeyOf(adapter), entryFor({ adapter })]);
    const config = {
      version: 1,
      ...sections,
      toolAdapters: { ...Object.fromEntries(always), ...sections.toolAdapters },
      safety: { allowCommands },
    };
    const document = new Document(config, { aliasDuplicateObjects: false });
    const owner = workspace.installed('@codedecay/nx') || workspace.has('nx.json') ? 'nx' : 'cli';
    document.commentBefore = ` yaml-language-server: $schema=../node_modules/@codedecay/${owner}/dist/schemas/config.schema.json`;
    editor.write(CONFIG_FILES[0], document.toString());
  }
  if (allowCommands && !readConfigIn(editor).safety.allowCommands)
    setInConfig(editor, ['safety', 'allowCommands'], true);

  const gitignore = editor.read('.gitignore') ?? '';
  const eol = gitignore.includes('\r\n') ? '\r\n' : '\n';
  if (!splitLines(gitignore).includes(IGNORED))
    editor.write('.gitignore', `${gitignore}${/[^\n]$/.test(gitignore) ? eol : ''}${IGNORED}${eol}`);

  return [
    ...found
      .filter(({ state }) => state === 'needs-setup')
      .map(
        ({ project, adapter, reason, install }) =>
          `${project.name}: ${adapter.name} needs set-up. ${reason}${install ? ` Run: ${install}` : ''}`,
      ),
    ...(readConfigIn(editor).safety.allowCommands
      ? []
      : [
          `Commands are off, so nothing runs yet. Review ${configFileIn(editor)}, then set safety.allowCommands: true.`,
        ]),
  ];
}

/** Enables checks for one project: those named, or else all that are ready there. Settings that it has stay. */
export function configureProject(
  workspace: Folder,
  editor: Editor,
  name: string,
  kinds: string[] = [],
): string[] {
  const projects = discoverProjects(workspace);
  const project = [...projects, workspaceProject].find((candidate) => candidate.name === name);
  if (!project)
    throw new UsageError(
      `There is no project "${name}". Choose from: ${listSome(
        projects.map((one) => one.name),
        20,
      )}.`,
    );
  const available = adapters.filter(
    ({ detect, workspaceOnly }) => detect && (name === WORKSPACE_PROJECT || !workspaceOnly),
  );
  const unknown = kinds.find((kind) => !available.some((adapter) => adapter.kind === kind));
  if (unknown)
    throw new UsageError(
      `There is no check "${unknown}" for ${name}. Choose from: ${available.map(({ kind }) => kind).join(', ')}.`,
    );

  const chosen = available
    .map((adapter) => ({ adapter, ...adapter.detect?.(workspace.at(project.root)) }))
    .filter(({ adapter, state }) => (kinds.length > 0 ? kinds.includes(adapter.kind) : state === 'ready'));
  if (chosen.length === 0)
    throw new UsageError(
      `No check is ready in ${name}. Name one with --checks, or run the doctor to see what is missing.`,
    );

  const section = name === WORKSPACE_PROJECT ? [] : ['projects', name];
  for (const found of chosen) {
    const config = readConfigIn(editor);
    const path = [...section, 'toolAdapters', configKeyOf(found.adapter)];
    const written = (section.length > 0 ? config.projects[name] : config)?.toolAdapters?.[
      configKeyOf(found.adapter)
    ];
    const hasSettings = Object.keys(written ?? {}).some((key) => key !== 'enabled');
    // A starter's threshold must not overrule the one that the user has set for all projects.
    const entry = config.toolAdapters?.[configKeyOf(found.adapter)]
      ? (found.settings ?? true)
      : entryFor(found);
    if (!written || (written.enabled === false && !hasSettings)) setInConfig(editor, path, entry);
    else if (written.enabled === false) setInConfig(editor, [...path, 'enabled'], true);
  }
  return unique(
    chosen.flatMap(({ adapter, state, reason, install }) => [
      ...(state === 'ready'
        ? []
        : [`${adapter.name} is not ready yet. ${reason ?? ''}${install ? ` Run: ${install}` : ''}`]),
      ...(adapter.tool?.mayUseNetwork
        ? [`${adapter.name} may use the network; its page in the docs says when.`]
        : []),
    ]),
  );
}
