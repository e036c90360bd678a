import { firstLine, groupBy, keepStart, slug, type ToolFinding } from '@codedecay/core';
import { STATEFUL, type FailedCheck } from '../formats/schemathesis-failures';
import { isGraphql } from './detect';
import { graphqlOperations, openApiOperations, operationCalledBy } from './operations';

/** One finding for each operation and check, however many requests showed it. */
export function toFindings(failures: FailedCheck[], schema?: { file: string; text: string }): ToolFinding[] {
  if (failures.length === 0) return [];
  const lines = schema && (isGraphql(schema.file) ? graphqlOperations : openApiOperations)(schema.text);
  const attributed = failures.map((failure) =>
    failure.operation === STATEFUL && lines
      ? { ...failure, operation: operationCalledBy(failure.requests, [...lines.keys()]) ?? STATEFUL }
      : failure,
  );
  const groups = groupBy(attributed, ({ operation, title }) => `${operation}\n${title}`);

  return [...groups.values()]
    .flatMap((group) => group.slice(0, 1))
    .map(({ operation, title, code, explanation, response, requests }) => ({
      rule: slug(title),
      severity: 'high',
      message: [operation, title, keepStart(firstLine(explanation), 200)].filter(Boolean).join(': '),
      detail: [requests && `Reproduce with:\n${requests}`, explanation, response]
        .filter(Boolean)
        .join('\n\n'),
      file: schema?.file,
      line: lines?.get(operation),
      // The fault is in the server, so it counts although the schema has not changed.
      unscoped: true,
      metadata: { operation, check: title, code },
    }));
}
