// Plugins that start a thread before any test, or replace the file system within one. The forks must go on with both.
import layout from './pytest-7.mjs';

export default {
  ...layout,
  files: {
    ...layout.files,
    'conftest.py': 'import pytest\n\n\n@pytest.fixture(autouse=True)\ndef no_disk(fs):\n    pass\n',
  },
  install: [
    'python3 -m venv .venv',
    '.venv/bin/pip install --quiet pytest coverage pytest-xdist pytest-rerunfailures pyfakefs',
  ],
};
