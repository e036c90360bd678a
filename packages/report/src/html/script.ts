import { PAGE_SIZE } from './findings';

/** Runs in the reader's browser: filters, paging, links to lines, keys and the theme. */
export const SCRIPT = `
const byId = (id) => document.getElementById(id);
const form = byId('filters');
const findings = [...document.querySelectorAll('#list .finding')];
const others = [...document.querySelectorAll('[data-project]')].filter((element) => !element.closest('#list'));
let limit = ${PAGE_SIZE};

function apply() {
  const wanted = Object.fromEntries(new FormData(form));
  const text = wanted.text.toLowerCase();
  const matches = ({ dataset }) => ['project', 'check', 'severity'].every((key) => !wanted[key] || !(key in dataset) || dataset[key] === wanted[key]);
  let count = 0;
  for (const finding of findings) {
    const isMatch = matches(finding) && (!text || finding.textContent.toLowerCase().includes(text));
    finding.hidden = !isMatch || ++count > limit;
  }
  for (const element of others) element.hidden = !matches(element);
  if (findings.length === 0) return;
  byId('count').textContent = count === 0 ? 'No finding matches.' : 'Showing ' + Math.min(count, limit) + ' of ' + count + '.';
  byId('more').hidden = count <= limit;
}

function reveal() {
  const target = byId(location.hash.slice(1));
  if (!target) return;
  if (target.closest('[hidden]')) {
    form.reset();
    limit = Math.max(limit, findings.indexOf(target) + 1);
    apply();
  }
  target.closest('details.file')?.setAttribute('open', '');
  target.scrollIntoView({ block: target.matches('section') ? 'start' : 'center' });
}

function step(by) {
  const shown = findings.filter((finding) => !finding.hidden);
  shown[Math.max(0, shown.indexOf(document.activeElement.closest('.finding')) + by)]?.focus();
}

function refilter() {
  limit = ${PAGE_SIZE};
  apply();
}

form.addEventListener('input', refilter);
form.addEventListener('submit', (event) => event.preventDefault());
byId('more')?.addEventListener('click', () => {
  limit += ${PAGE_SIZE};
  apply();
});
byId('theme').addEventListener('click', () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
});
addEventListener('click', ({ target }) => {
  const project = target.closest('[data-select]')?.dataset.select;
  if (project === undefined) return;
  form.elements.project.value = project;
  refilter();
});
addEventListener('keydown', (event) => {
  if (event.target.matches('input, select') || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = { j: () => step(1), k: () => step(-1), '/': () => form.elements.text.focus() }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener('hashchange', reveal);
apply();
reveal();
`;
