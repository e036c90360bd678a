import { groupBy, WORKSPACE_PROJECT, type Project } from '@codedecay/core';
import { configKeyOf } from '../config';
import type { Found } from './detections';

type ToolEntries = Record<string, unknown>;

export interface ToolSections {
  toolAdapters: ToolEntries;
  projects?: Record<string, { toolAdapters: ToolEntries }>;
}

export function entryFor({ adapter, settings }: Pick<Found, 'adapter' | 'settings'>): unknown {
  const entry = { ...settings, ...adapter.starter?.settings };
  return Object.keys(entry).length > 0 ? entry : true;
}

/** The config that enables exactly these detections, with one top-level entry where that says the same. */
export function sectionsFor(found: Found[], projects: Project[]): ToolSections {
  const toolAdapters: ToolEntries = {};
  const byProject: NonNullable<ToolSections['projects']> = {};
  for (const [adapter, places] of groupBy(found, (one) => one.adapter)) {
    const key = configKeyOf(adapter);
    const plain = places.filter(({ settings, state }) => !settings && state !== 'recommended');
    const isShared = adapter.starter ? !adapter.starter.perProject : plain.length === projects.length;
    for (const place of places) {
      const { name } = place.project;
      if (name === WORKSPACE_PROJECT || (isShared && plain.includes(place)))
        toolAdapters[key] = entryFor(place);
      else (byProject[name] ??= { toolAdapters: {} }).toolAdapters[key] = entryFor(place);
    }
  }
  return { toolAdapters, ...(Object.keys(byProject).length > 0 && { projects: byProject }) };
}
