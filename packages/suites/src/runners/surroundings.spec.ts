import { createRequire } from 'node:module';
import { Window } from 'happy-dom';
import { JSDOM } from 'jsdom';

const { rememberSurroundings } = createRequire(import.meta.url)('./surroundings.inside.cjs');

it.each([
  ['jsdom', () => new JSDOM().window],
  ['happy-dom', () => new Window()],
])('lets each pass, and only once, define a custom element of the same name in %s', (_, open) => {
  const { document, customElements, HTMLElement } = open();
  const start = rememberSurroundings({ document, customElements, process });
  const define = (name, pass) =>
    customElements.define(
      name,
      class extends HTMLElement {
        pass = pass;
      },
    );
  define('of-package', 1);
  define('x-card', 1);
  start.restorePage();
  define('x-card', 2);

  expect(['of-package', 'x-card'].map((name) => document.createElement(name).pass)).toEqual([1, 2]);
  expect(() => define('x-card', 2)).toThrow(/already been/);
});
