import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  memoize,
  splitLines,
  unique,
  type Folder,
  type PathResolver,
  type TestResult,
} from '@codedecay/core';
import { parse } from 'jsonc-parser';
import {
  consumerInteractions,
  providerInteractions,
  type Interaction,
  type PactRecord,
  type RecordOf,
} from '../formats/pact-record';

interface Place {
  folder: Folder;
  resolve: PathResolver;
}

/** One result per interaction: a consumer's at its test, and a provider's in the pact file. */
export function toResults(records: PactRecord[], place: Place): TestResult[] {
  const { workspace } = place.folder;
  const linesOf = memoize((file: string) => splitLines(workspace.read(file) ?? ''));
  const partiesOf = memoize(
    (file: string) =>
      parse(workspace.read(file) ?? '') as
        { consumer?: { name?: string }; provider?: { name?: string } } | undefined,
  );
  const located = (interaction: Interaction, file: string | undefined, text: string): TestResult => {
    const { consumer, provider, description, status, message, line: hint = 0 } = interaction;
    const [line] = (file ? linesOf(file) : [])
      .flatMap((one, at) => (one.includes(text) ? at + 1 : []))
      .sort((a, b) => Math.abs(a - hint) - Math.abs(b - hint));
    const name = consumer ? `${consumer} with ${provider} > ${description}` : description;
    return { name, status, message, file, line };
  };

  return records.flatMap((record) => {
    if (record.kind === 'consumer') {
      return consumerInteractions(record).map((one) =>
        located(one, one.file && place.resolve(one.file), one.description),
      );
    }
    if (record.kind !== 'verification') return [];
    const files = pactFilesOf(record, place.resolve);
    return providerInteractions(record).map((one) => {
      const isItsPact = (file: string) =>
        partiesOf(file)?.consumer?.name === one.consumer && partiesOf(file)?.provider?.name === one.provider;
      return located(one, files.find(isItsPact), JSON.stringify(one.description));
    });
  });
}

/** The workspace's pact files that a verifier was given, by name or by folder. */
export function pactFilesOf({ sources }: RecordOf<'verification'>, resolve: PathResolver): string[] {
  const paths = sources.flatMap((source) =>
    statSync(source, { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(source).flatMap((name) => (name.endsWith('.json') ? join(source, name) : []))
      : source,
  );
  return unique(paths.flatMap((path) => resolve(path) ?? []));
}
