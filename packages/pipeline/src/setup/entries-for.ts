import { groupBy, WORKSPACE_PROJECT } from '@codedecay/core';
import { configKeyOf } from '../workspace/config';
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

/** One top-level entry for each tool that is wanted anywhere, so that a new project is covered too. */
export function sectionsFor(found: Found[], isWanted: (place: Found) => boolean = () => true): ToolSections {
  const toolAdapters: ToolEntries = {};
  const byProject: NonNullable<ToolSections['projects']> = {};
  for (const [adapter, places] of groupBy(found, (one) => one.adapter)) {
    const key = configKeyOf(adapter);
    const setFor = ({ project }: Found, entry: unknown) =>
      ((byProject[project.name] ??= { toolAdapters: {} }).toolAdapters[key] = entry);
    const wanted = places.filter(isWanted);
    const spreads = wanted.some(({ settings, state }) => !settings && state !== 'recommended');
    if (spreads) toolAdapters[key] = entryFor({ adapter });

    for (const place of wanted) {
      if (place.project.name === WORKSPACE_PROJECT) toolAdapters[key] = entryFor(place);
      else if (place.settings || !spreads) setFor(place, entryFor(place));
    }
    // The entry reaches every project that the tool fits, where its first run would fail.
    const isReached = (place: Found) =>
      !isWanted(place) && place.fits && place.project.name !== WORKSPACE_PROJECT;
    if (spreads && !adapter.starter?.isAlwaysOn)
      for (const place of places.filter(isReached)) setFor(place, false);
  }
  return { toolAdapters, ...(Object.keys(byProject).length > 0 && { projects: byProject }) };
}
