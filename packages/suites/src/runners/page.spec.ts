import { createRequire } from 'node:module';
import { Window } from 'happy-dom';
import { JSDOM } from 'jsdom';

const { rememberPage } = createRequire(import.meta.url)('./page.inside.cjs');
const url = 'http://localhost/';

describe.each([
  ['jsdom', () => new JSDOM('', { url }).window],
  ['happy-dom', () => new Window({ url })],
])('in %s', (_, open) => {
  it.each([
    [true, '<meta name="first">'],
    [false, '<meta name="first"><style></style>'],
  ])('puts the whole page back, with packages loaded again: %s', (reloadsPackages, head) => {
    const window = open();
    const { document, history, location, localStorage } = window;
    document.head.innerHTML = '<meta name="first">';
    document.body.className = 'first';
    const restore = rememberPage(window, reloadsPackages);

    document.head.insertAdjacentHTML('beforeend', '<title>Cart</title><style></style>');
    document.documentElement.lang = 'de';
    document.body.className = 'dark';
    document.body.append('text');
    document.cookie = 'user=1';
    document.cookie = 'theme=dark; path=/';
    localStorage.setItem('user', '1');
    history.pushState(null, '', '/cart?page=2');
    restore();

    expect([document.documentElement.outerHTML, document.cookie, localStorage.length, location.href]).toEqual(
      [`<html><head>${head}</head><body class="first"></body></html>`, '', 0, url],
    );
  });

  it('lets each pass, and only once, define a custom element of the same name', () => {
    const window = open();
    const { document, customElements, HTMLElement } = window;
    const restore = rememberPage(window);
    const define = (name, pass) =>
      customElements.define(
        name,
        class extends HTMLElement {
          pass = pass;
        },
      );
    define('of-package', 1);
    define('x-card', 1);
    restore();
    define('x-card', 2);

    expect(['of-package', 'x-card'].map((name) => document.createElement(name).pass)).toEqual([1, 2]);
    expect(() => define('x-card', 2)).toThrow(/already been/);
  });
});
