import type { CoverageFormat } from './coverage-format';
import { istanbul } from './istanbul';
import { lcov } from './lcov';
import { v8 } from './v8';

export const coverageFormats: CoverageFormat[] = [istanbul, v8, lcov];
