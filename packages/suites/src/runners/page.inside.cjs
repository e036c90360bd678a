// Puts back what a pass has changed in the page of jsdom or happy-dom.

const PAST = 'Thu, 01 Jan 1970 00:00:01 GMT';

/**
 * Gives what puts the page back as it is now. A package that stays loaded adds its styles only once, so those stay
 * unless packages are loaded again.
 * @type {(global: any, reloadsPackages?: boolean) => () => void}
 */
function rememberPage(global, reloadsPackages) {
  if (!global.document?.body || !global.document.head?.children) return () => {};
  const { document, customElements, history, location, localStorage, sessionStorage } = global;
  const [address, head, body] = [location?.href, [...document.head.children], document.body.innerHTML];
  const goTo = history?.replaceState?.bind(history, null, '');
  const roots = () => [document.documentElement, document.body];
  const attributes = roots().map((root) => [...root.attributes].map(({ name, value }) => ({ name, value })));
  const endPass = customElements?.define && allowRedefining(customElements);

  return () => {
    endPass?.();
    if (document.body.innerHTML !== body) document.body.innerHTML = body;
    for (const element of [...document.head.children])
      if (!head.includes(element) && (reloadsPackages || element.tagName !== 'STYLE')) element.remove();
    roots().forEach((root, at) => {
      for (const name of root.getAttributeNames()) root.removeAttribute(name);
      for (const { name, value } of attributes[at] ?? []) root.setAttribute(name, value);
    });
    for (const cookie of String(document.cookie).split('; ').filter(Boolean))
      for (const path of ['', '; path=/']) document.cookie = `${cookie}${path}; expires=${PAST}`;
    for (const storage of [localStorage, sessionStorage]) storage?.clear?.();
    if (location?.href !== address) goTo?.(address);
  };
}

/**
 * A page refuses a second custom element of one name, and has no way to forget the first. So one that an earlier
 * pass has defined is taken out of the tables of jsdom or happy-dom when it comes again. Gives what ends a pass.
 * @param {any} registry
 */
function allowRedefining(registry) {
  /** @type {Set<string>} */
  const ofThisPass = new Set();
  const { define } = registry;
  /** @type {(name: string, ...rest: unknown[]) => void} */
  registry.define = (name, ...rest) => {
    const former = !ofThisPass.has(name) && registry.get(name);
    for (const table of former ? Object.getOwnPropertySymbols(registry).map((key) => registry[key]) : []) {
      for (const key of [name, former]) table?.delete?.(key);
      const list = table?._customElementDefinitions;
      list?.splice(
        list.findIndex((/** @type {{ name: string }} */ one) => one.name === name),
        1,
      );
    }
    define.call(registry, name, ...rest);
    ofThisPass.add(name);
  };
  return () => ofThisPass.clear();
}

module.exports = { rememberPage };
