import { formatJson } from '@codedecay/core';
import { configPreview, examine, PREVIEW_FILE } from '@codedecay/pipeline';
import { renderDoctor } from '@codedecay/report';
import { logger, type Tree } from '@nx/devkit';
import { workspaceOf } from './tree-editor';

export interface DoctorOptions {
  format?: 'markdown' | 'json';
  output?: string;
  writeConfigPreview?: boolean;
}

export function doctor(tree: Tree, { format, output, writeConfigPreview }: DoctorOptions): void {
  const report = examine(workspaceOf(tree));
  const text = format === 'json' ? formatJson(report) : renderDoctor(report);
  if (output) tree.write(output, text);
  else logger.log(text);
  if (writeConfigPreview) tree.write(PREVIEW_FILE, configPreview(workspaceOf(tree)));
}
