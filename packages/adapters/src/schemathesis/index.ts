import { positiveInteger, text } from '@codedecay/core';
import * as z from 'zod';
import { defineAdapter } from '../adapter';
import { collectSchemathesis } from './collect';
import { detectSchemathesis, findSchemas, INSTALL } from './detect';
import { planSchemathesis } from './plan';

export const schemathesis = defineAdapter({
  kind: 'schemathesis',
  name: 'Schemathesis',
  evidenceKind: 'api-fuzz',
  capabilities: ['api-fuzzing', 'test-execution'],
  timeoutMs: 300_000,
  tool: {
    id: 'schemathesis',
    purpose: 'Sends generated requests to a running API, and checks the answers against its schema.',
    categories: ['api-fuzzing', 'contract-testing'],
    install: INSTALL,
    defaultCommand: 'st run <schema> --url <baseUrl>',
    evidence: 'Each check that an operation fails, with the request that reproduces it.',
    docsUrl: 'https://schemathesis.readthedocs.io/',
    license: 'MIT',
    mayUseNetwork: false,
  },
  settings: {
    schema: text.describe('The OpenAPI or GraphQL schema: a file or a URL.'),
    baseUrl: text.describe('Where the API runs. It is sent real requests, writes included.'),
    seed: z.int().nonnegative().describe('Fixes the generated requests.'),
    waitMs: positiveInteger.describe('How long to wait for baseUrl to answer.'),
  },
  pathSettings: ['schema'],
  detect: detectSchemathesis,
  fits: (folder) => findSchemas(folder).length > 0,
  plan: planSchemathesis,
  collect: collectSchemathesis,
});
