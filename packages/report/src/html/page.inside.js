// Runs in the reader's browser. The address holds the whole view, so that reloading, Back and a link all work.
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

(() => {
  const FILTERS = ['project', 'check', 'severity'];
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  const form = /** @type {HTMLFormElement} */ (all('#filters')[0]);
  const fields = /** @type {HTMLInputElement[]} */ (all('#filters [name]'));
  const gaps = all('#list .finding');
  const others = all('[data-project]').filter((element) => !element.closest('#list'));
  const pageSize = Number(document.body.dataset['pageSize']);
  let limit = pageSize;
  let matching = gaps;
  /** @type {HTMLElement | undefined} */
  let current;

  const view = () => new URLSearchParams(location.search);

  /** @param {Record<string, string>} changes */
  function addressWith(changes, hash = location.hash) {
    const query = new URLSearchParams(
      Object.entries({ ...Object.fromEntries(view()), ...changes }).filter(([, value]) => value),
    );
    return `${location.href.replace(/[?#].*/, '')}${query.size > 0 ? `?${query}` : ''}${hash}`;
  }

  function draw() {
    const wanted = view();
    document.documentElement.style.colorScheme = wanted.get('theme') ?? '';
    for (const field of fields)
      if (field.value !== (wanted.get(field.name) ?? '')) field.value = wanted.get(field.name) ?? '';

    const text = wanted.get('text')?.toLowerCase() ?? '';
    /** @param {HTMLElement} element */
    const passes = ({ dataset }) =>
      FILTERS.every((key) => !wanted.get(key) || !(key in dataset) || dataset[key] === wanted.get(key));
    matching = gaps.filter((gap) => passes(gap) && (!text || gap.textContent?.toLowerCase().includes(text)));
    const shown = new Set(matching.slice(0, limit));
    for (const gap of gaps) gap.hidden = !shown.has(gap);
    for (const element of others) element.hidden = !passes(element);
    for (const count of all('#count'))
      count.textContent =
        matching.length === 0 ? 'No gap matches.' : `Showing ${shown.size} of ${matching.length}.`;
    for (const more of all('#more')) more.hidden = matching.length <= limit;
  }

  /** Shows what the address points at, whatever hides it. */
  function reveal() {
    draw();
    const target = document.getElementById(location.hash.slice(1));
    if (!target) return;
    if (gaps.includes(target) ? !matching.includes(target) : target.closest('[hidden]')) {
      history.replaceState(null, '', addressWith(Object.fromEntries(fields.map(({ name }) => [name, '']))));
      draw();
    }
    if (gaps.includes(target)) return select(target);
    target.closest('details.file')?.setAttribute('open', '');
    target.scrollIntoView({ block: target.matches('section') ? 'start' : 'center' });
  }

  /** @param {HTMLElement | undefined} gap */
  function select(gap) {
    if (!gap) return;
    limit = Math.max(limit, Math.ceil((matching.indexOf(gap) + 1) / pageSize) * pageSize);
    if (gap.hidden) draw();
    gap.focus({ preventScroll: true });
    gap.scrollIntoView({ block: 'nearest' });
  }

  /** @param {number} by */
  function step(by) {
    const at = current ? matching.indexOf(current) : -1;
    select(matching[at < 0 ? 0 : Math.min(Math.max(at + by, 0), matching.length - 1)]);
  }

  /** @param {Record<string, string>} changes */
  function filter(changes) {
    // Each letter of a search is no step to go back to.
    history['text' in changes && view().has('text') ? 'replaceState' : 'pushState'](
      null,
      '',
      addressWith(changes, ''),
    );
    limit = pageSize;
    draw();
    all('#findings')[0]?.scrollIntoView();
  }

  form.addEventListener('input', ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    filter({ [name]: value });
  });
  form.addEventListener('submit', (event) => event.preventDefault());
  addEventListener('focusin', ({ target }) => {
    current = gaps.find((gap) => target instanceof Node && gap.contains(target)) ?? current;
  });

  addEventListener('click', (event) => {
    const target = /** @type {Element} */ (event.target);
    const project = target.closest('[data-select]')?.getAttribute('data-select');
    if (project) {
      event.preventDefault();
      filter({ project });
    } else if (target.closest('#more')) {
      limit += pageSize;
      draw();
    } else if (target.closest('#theme')) {
      const isDark =
        (view().get('theme') ?? (matchMedia('(prefers-color-scheme: dark)').matches && 'dark')) === 'dark';
      history.replaceState(null, '', addressWith({ theme: isDark ? 'light' : 'dark' }));
      draw();
    } else if (target.closest('a')?.hash === location.hash) {
      // The browser announces no change of address for it.
      reveal();
    }
  });

  addEventListener('keydown', (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const search = () => fields.at(-1)?.focus();
    /** @type {Record<string, (() => void) | false>} */
    const actions = target.matches('input')
      ? {
          Enter: () => select(matching[0]),
          ArrowDown: () => select(matching[0]),
          Escape: () => target.blur(),
        }
      : {
          j: () => step(1),
          k: () => step(-1),
          '/': search,
          Enter: target.matches('.finding') && (() => target.querySelector('a')?.click()),
        };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });

  // The bar's height depends on how it wraps.
  const [bar = form] = all('nav');
  const keepClear = () => (document.documentElement.style.scrollPaddingTop = `${bar.offsetHeight + 12}px`);
  addEventListener('resize', keepClear);
  addEventListener('popstate', reveal);
  addEventListener('pageshow', reveal);
  history.scrollRestoration = 'manual';
  keepClear();
  reveal();
})();
