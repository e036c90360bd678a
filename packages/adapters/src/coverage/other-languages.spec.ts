import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { detectOtherLanguage } from './other-languages';

const detect = (files) => detectOtherLanguage(new Folder(createWorkspace(files).root));

describe('coverage for other languages', () => {
  it.each([
    [{ 'pom.xml': '', 'src/A.java': '' }, /^mvn .* clean /, 'target/site/jacoco/jacoco.xml'],
    [{ 'pom.xml': '', mvnw: '' }, /^\.\/mvnw /, '**/target/site/jacoco/jacoco.xml'],
    [{ 'pytest.ini': '' }, /^python3 -m pytest --cov /, 'coverage.xml'],
    [{ 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '' }, /^uv run --no-sync /, 'coverage.xml'],
    [{ 'go.mod': '' }, /^go test /, 'coverage.out'],
  ])('is recommended for %j', (files, command, reportPath) => {
    expect(detect(files)).toMatchObject({
      state: 'recommended',
      settings: { command: expect.stringMatching(command), reportPaths: [reportPath] },
    });
  });

  it('is not recommended for Python without pytest', () => {
    expect(detect({ 'requirements.txt': 'requests\n' })).toBeUndefined();
  });
});
