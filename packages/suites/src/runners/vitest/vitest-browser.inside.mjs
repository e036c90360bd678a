// What a warm Vitest has to do so that a run in its browser starts as the first one does.

/** Only Playwright can replace all that a page has stored, and keep the browser. @param {any} config */
export function canRenewBrowser({ browser }) {
  const { name, options } = browser?.provider ?? {};
  return !browser?.enabled || (name === 'playwright' && !options?.persistentContext);
}

/** Vitest then opens new pages, which have none of the cookies and storage of these. @param {any} project */
export async function renewBrowser({ browser, _browserReadySessions: ready }) {
  if (!browser?.provider) return;
  const { contexts, pages } = browser.provider;
  await Promise.all([...contexts.values()].map((context) => context.close()));
  for (const sessions of [contexts, pages, browser.state.orchestrators, ready]) sessions?.clear();
}

/** Vite bundles what `optimizeDeps.include` names only once, also where it is the workspace's own. @param {any} project */
export function hasBundledSource({ browser }) {
  const { optimized = {} } = browser?.vite.environments?.client.depsOptimizer?.metadata ?? {};
  return Object.values(optimized).some(({ src }) => !src.includes('/node_modules/'));
}
