import type { Folder } from '@codedecay/core';
import type { Detection } from '../adapter';

const JACOCO = 'org.jacoco:jacoco-maven-plugin';
const PYTEST_CONFIGS = /^(pytest\.(ini|toml)|conftest\.py)$/;
const MAY_NAME_PYTEST = /^(pyproject\.toml|setup\.cfg|tox\.ini|requirements[\w.-]*\.txt)$/;

/** Projects whose tests we do not drive ourselves, with the entry that would measure them. */
export function detectOtherLanguage(folder: Folder): Detection | undefined {
  const found = maven(folder) ?? pytest(folder) ?? go(folder);
  if (!found) return undefined;
  const { language, source, reason, command, reportPath } = found;
  return {
    state: 'recommended',
    priority: 'medium',
    reason,
    settings: { command, reportPaths: [reportPath] },
    signals: [{ kind: 'language', value: language, source }],
  };
}

interface Recommendation {
  language: string;
  source: string;
  reason: string;
  command: string;
  reportPath: string;
}

function maven(folder: Folder): Recommendation | undefined {
  if (!folder.has('pom.xml')) return undefined;
  return {
    language: 'java',
    source: 'pom.xml',
    reason:
      "It is a Maven project. Maven fetches JaCoCo's plugin, at the newest version unless the build names one.",
    // JaCoCo appends to its data file, so without `clean` a deleted test would go on covering its lines.
    command: `${folder.has('mvnw') ? './mvnw' : 'mvn'} --batch-mode clean ${JACOCO}:prepare-agent test ${JACOCO}:report`,
    reportPath: `${folder.has('src') ? '' : '**/'}target/site/jacoco/jacoco.xml`,
  };
}

function pytest(folder: Folder): Recommendation | undefined {
  const source =
    folder.find(PYTEST_CONFIGS)[0] ??
    folder.find(MAY_NAME_PYTEST).find((file) => folder.read(file)?.includes('pytest'));
  if (!source) return undefined;
  const isLocked = (file: string) => folder.has(file) || folder.workspace.has(file);
  const python = isLocked('uv.lock')
    ? 'uv run --no-sync python'
    : isLocked('poetry.lock')
      ? 'poetry run python'
      : 'python3';
  return {
    language: 'python',
    source,
    reason: 'Its tests run with pytest. The command needs pytest-cov in the same environment.',
    command: `${python} -m pytest --cov --cov-report=xml:coverage.xml`,
    reportPath: 'coverage.xml',
  };
}

function go(folder: Folder): Recommendation | undefined {
  if (!folder.has('go.mod')) return undefined;
  return {
    language: 'go',
    source: 'go.mod',
    reason: 'It is a Go module.',
    // Without `-coverpkg`, a package gets no credit for what the tests of another package run.
    command: 'go test -coverpkg=./... -coverprofile=coverage.out ./...',
    reportPath: 'coverage.out',
  };
}
