import { resolve } from 'node:path';
import { E2E } from './manifest.mjs';

/** One combination with every name resolved. The builder and the scenarios read only this. */
export function resolvePlan(manifest, name = Object.keys(manifest.combinations)[0], env = process.env) {
  const combination = pick(manifest.combinations, name, 'combinations');
  const toolchain = pick(manifest.toolchains, combination.toolchain, 'toolchains');
  const manager = combination.packageManager ?? Object.keys(manifest.packageManagers)[0];
  const outside = env.PROFILE ? pick(manifest.profiles, env.PROFILE, 'profiles') : {};

  const workspaces = Object.entries({ ...manifest.workspaces, ...outside })
    .filter(([, { runner }]) => runner in combination.runners)
    .map(([workspaceName, { runner, source, allowRemote, ...workspace }]) => {
      const version =
        env[`${runner.toUpperCase()}_VERSION`] ||
        pick(manifest.runners[runner], combination.runners[runner], `runners.${runner}`);
      if (source.git && !allowRemote)
        throw new Error(
          `The workspace "${workspaceName}" has a remote source. Set allowRemote: true on it to fetch that.`,
        );
      const neighbours =
        runner === 'nx'
          ? combination.neighbours.map((one) =>
              one === 'ours' ? { ours: true } : pick(manifest.neighbours, one, 'neighbours'),
            )
          : [];
      const isOutside = workspaceName in outside;
      return {
        name: workspaceName,
        runner,
        ...workspace,
        source: source.path ? { path: resolve(E2E, expand(source.path, env)) } : source,
        // A workspace from outside keeps its own runner, tools and plugins.
        isOutside,
        plugins: neighbours.map(({ file, ...neighbour }) =>
          file ? { file: resolve(E2E, file) } : neighbour,
        ),
        packages: isOutside
          ? {}
          : {
              [runner]: version,
              ...toolchain.packages,
              ...Object.fromEntries(
                neighbours.flatMap((one) => (one.package ? [[one.package, version]] : [])),
              ),
            },
      };
    });

  return {
    name,
    conda: toolchain.conda,
    packageManager: { name: manager, version: pick(manifest.packageManagers, manager, 'packageManagers') },
    tools: manifest.tools,
    daemon: combination.daemon,
    scenarios: combination.scenarios,
    onlyIn: combination.onlyIn,
    workspaces,
  };
}

function pick(entries, name = Object.keys(entries)[0], section) {
  if (name in entries) return entries[name];
  throw new Error(
    `lab.config.json has no "${name}" under ${section}. Choose from: ${Object.keys(entries).join(', ')}.`,
  );
}

function expand(text, env) {
  return text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name, fallback) => {
    if (env[name] || fallback !== undefined) return env[name] || fallback;
    throw new Error(`The path "${text}" in lab.config.json needs the variable ${name}. Set it.`);
  });
}

/** A package's pinned version, from `tools` or from the toolchain. */
export function versionOf({ tools, workspaces }, name) {
  return pick({ ...workspaces[0]?.packages, ...tools }, name, 'tools');
}
