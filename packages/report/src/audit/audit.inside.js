// Runs in the reader's browser. The address names a file, a project or an owner, and this draws it.
/// <reference lib="dom" />
(() => {
  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @type {import('./page').AuditData} */
  const { files, columns, signs } = JSON.parse(byId('data').textContent ?? '');

  /** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    for (const child of children) element.append(child);
    return element;
  }

  /** @type {(wanted: Record<string, string>, text: string, className?: string) => HTMLElement} */
  const link = (wanted, text, className = '') =>
    make('a', { href: `#${new URLSearchParams(wanted)}`, className }, text);

  /** @param {typeof files} some */
  function listOf(some) {
    const head = make('thead', {}, make('tr', {}, ...columns.map((name) => make('th', {}, name))));
    const rows = some.map(({ file, row: [name = '', ...cells] }) =>
      make(
        'tr',
        {},
        make('th', {}, link({ file }, name, 'place')),
        ...cells.map((cell) => make('td', {}, cell)),
      ),
    );
    return make(
      'div',
      { className: 'file' },
      make('table', { className: 'checks' }, head, make('tbody', {}, ...rows)),
    );
  }

  /** @type {(packed: string) => Promise<import('./page').AuditedSource>} */
  function unpack(packed) {
    const bytes = Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).json();
  }

  /** @param {(typeof files)[number]} shown */
  async function sourceOf({ file, packed }) {
    const { source, classes, notes } = await unpack(packed);
    const classOf = new Map(
      Object.entries(classes).flatMap(([name, lines]) => lines.map((line) => [line, name])),
    );
    const rows = source.split('\n').flatMap((text, at) => {
      const [line, name = ''] = [at + 1, classOf.get(at + 1)];
      const cells = [
        make('td', { className: 'number' }, link({ file, line: String(line) }, String(line))),
        make('td', { className: 'mark' }, signs[name] ?? '', make('span', { className: 'word' }, ` ${name}`)),
        make('td', { className: 'code' }, text),
      ];
      const own = notes
        .filter(([on]) => on === line)
        .map(([, innerHTML]) => make('tr', { className: 'note' }, make('td', { colSpan: 3, innerHTML })));
      return [make('tr', { id: `line-${line}`, className: name }, ...cells), ...own];
    });
    const gaps = [...new Set(notes.map(([line]) => line))]
      .sort((a, b) => a - b)
      .flatMap((line) => [' ', link({ file, line: String(line) }, String(line))]);
    const table = make('div', { className: 'file' }, make('table', { className: 'diff' }, ...rows));
    return make(
      'div',
      {},
      make('p', {}, gaps.length > 0 ? 'Gaps at lines' : 'It has no gap.', ...gaps),
      table,
    );
  }

  /** @param {string} shown */
  function show(shown) {
    for (const id of ['overview', 'view']) byId(id).hidden = id !== shown;
  }

  async function draw() {
    const { hash } = location;
    const wanted = new URLSearchParams(hash.slice(1));
    const kind = /** @type {const} */ (['file', 'project', 'owner']).find((one) => wanted.has(one));
    if (!kind) return show('overview');
    const name = wanted.get(kind) ?? '';
    const some = files.filter((one) => [one[kind]].flat().includes(name));
    const body = !some[0]
      ? make('p', {}, `This audit has no such ${kind}.`)
      : kind === 'file'
        ? await sourceOf(some[0])
        : listOf(some);
    if (hash !== location.hash) return;
    show('view');
    byId('view').replaceChildren(
      make('p', {}, link({}, '← The whole audit')),
      make('h1', { className: 'message' }, name),
      body,
    );
    const line = document.getElementById(`line-${wanted.get('line')}`);
    line?.classList.add('asked');
    (line ?? document.body).scrollIntoView();
  }

  addEventListener('hashchange', draw);
  void draw();
})();
