// Vitest starts `tsc` for each run of its type tests. This keeps the same program, and checks what an edit reaches.
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';

/** @typedef {{ checker: string, tsconfig?: string, allowJs?: boolean, ignoreSourceErrors?: boolean }} Settings */

export class TypeChecker {
  /** @type {Map<string, import('typescript').SourceFile | undefined>} */
  sources = new Map();
  /** @type {import('typescript').SemanticDiagnosticsBuilderProgram | undefined} */
  program;
  /** @type {import('typescript').ParsedCommandLine | undefined} */
  parsed;

  /**
   * @param {{ root: string, typecheck: Settings }} config
   * @param {string[]} files
   */
  constructor({ root, typecheck }, files) {
    this.root = root;
    this.settings = typecheck;
    this.files = files;
    this.isUsable = typecheck.checker === 'tsc';
  }

  /** @param {string[]} paths */
  forget(paths) {
    for (const path of paths) this.sources.delete(resolve(path));
  }

  /** One result for each test file, and one with no file where the source itself does not compile. */
  check() {
    const errors = this.diagnose().map(({ file }) => resolve(file?.fileName ?? ''));
    const tests = this.files.map((file) => ({
      name: file,
      file,
      status: errors.includes(resolve(file)) ? 'broken' : 'passed',
    }));
    const isRefused = errors.some((path) => !this.files.some((file) => resolve(file) === path));
    return isRefused && !this.settings.ignoreSourceErrors
      ? [...tests, { name: 'tsc', status: 'broken' }]
      : tests;
  }

  /** Those that the last check has seen, apart from installed ones. */
  ownFiles() {
    const paths = this.program?.getSourceFiles().map(({ fileName }) => resolve(fileName)) ?? [];
    return paths.filter((path) => !path.includes('node_modules'));
  }

  diagnose() {
    /** @type {import('typescript')} */
    const ts = createRequire(join(this.root, 'package.json'))('typescript');
    const { tsconfig, allowJs } = this.settings;
    const { fileNames, options, projectReferences } = (this.parsed ??=
      /** @type {import('typescript').ParsedCommandLine} */ (
        ts.getParsedCommandLineOfConfigFile(
          tsconfig ? resolve(this.root, tsconfig) : (ts.findConfigFile(this.root, ts.sys.fileExists) ?? ''),
          { noEmit: true, ...(allowJs && { allowJs, checkJs: true }) },
          { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} },
        )
      ));
    const host = ts.createIncrementalCompilerHost(options);
    const { getSourceFile } = host;
    host.getSourceFile = (name, ...rest) => {
      if (!this.sources.has(resolve(name))) this.sources.set(resolve(name), getSourceFile(name, ...rest));
      return this.sources.get(resolve(name));
    };
    this.program = ts.createSemanticDiagnosticsBuilderProgram(
      fileNames,
      options,
      host,
      this.program,
      [],
      projectReferences,
    );
    return [...this.program.getSyntacticDiagnostics(), ...this.program.getSemanticDiagnostics()];
  }
}
