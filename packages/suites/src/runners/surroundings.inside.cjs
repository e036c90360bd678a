// Puts back what a pass has changed around its modules, so that the next can start as the first did.
const { rememberPage } = require('./page.inside.cjs');

/**
 * What fresh modules do not renew: globals, variables and the page. A value that stayed there from a pass
 * without the fault could fail a test that the real edit passes.
 * @param {any} global
 */
function rememberSurroundings(global, { reloadsPackages = false } = {}) {
  // A sandbox does not list the language's own globals until one is replaced.
  const keys = [...Reflect.ownKeys(globalThis), ...Reflect.ownKeys(global)];
  const globals = new Map(keys.map((key) => [key, Object.getOwnPropertyDescriptor(global, key)]));
  const variables = { ...global.process.env };
  return {
    restorePage: rememberPage(global, reloadsPackages),
    restoreGlobals() {
      for (const key of Reflect.ownKeys(global)) {
        const before = globals.get(key);
        if (!before) Reflect.deleteProperty(global, key);
        else if (before.writable && global[key] !== before.value) Reflect.defineProperty(global, key, before);
      }
      const { env } = global.process;
      for (const name of Object.keys(env)) if (!(name in variables)) delete env[name];
      for (const [name, value] of Object.entries(variables)) if (env[name] !== value) env[name] = value;
    },
  };
}

/** A fresh sandbox shares Node's own modules with those before it. Gives what takes back their settings and patches. */
function rememberNode() {
  const dns = require('node:dns');
  const [cwd, order] = [process.cwd(), dns.getDefaultResultOrder()];
  const values = ['http', 'https', 'dns', 'net', 'tls', 'events', 'child_process'].flatMap((name) => {
    const owner = require(`node:${name}`);
    return Object.entries(Object.getOwnPropertyDescriptors(owner))
      .filter(([, { writable, set, enumerable }]) => enumerable && (writable || set))
      .map(([key]) => ({ owner, key, value: owner[key] }));
  });
  return () => {
    for (const { owner, key, value } of values) if (owner[key] !== value) Reflect.set(owner, key, value);
    dns.setDefaultResultOrder(order);
    process.chdir(cwd);
  };
}

module.exports = { rememberNode, rememberSurroundings };
