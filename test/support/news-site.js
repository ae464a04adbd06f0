/** A made-up news site as plain data, the changes that a site goes through, and its markup. */
import { createHash } from 'node:crypto';

const TITLES = ['Weather', 'Markets', 'Sport', 'Travel', 'Science', 'Letters', 'Culture', 'Health'];
const WORDS = `harbour council ferry orchard tunnel budget storm museum railway teacher bridge festival
  library harvest village airport garden theatre island doctor reopens delays wins plans closes returns
  expands warns votes finds early northern quiet record local second winter coastal public rare`.split(/\s+/);

/** Gives whole numbers below a bound, the same ones for the same seed. */
export function diceOf(seed) {
  let count = 0;
  return (bound) => createHash('md5').update(`${seed} ${count++}`).digest().readUInt32BE() % bound;
}

const times = (count, make) => Array.from({ length: count }, make);
/** Compounds make the vocabulary as large as a real site's. */
const word = (roll) => times(roll(4) ? 2 : 1, () => WORDS[roll(WORDS.length)]).join('');
const headline = (roll) => times(3 + roll(4), () => word(roll)).join(' ');
const headlines = (roll, count) => times(count, () => headline(roll));

function shuffled(roll, items) {
  const left = [...items];
  return items.map(() => left.splice(roll(left.length), 1)[0]);
}

/** All its boxes look alike, and the menu repeats their titles. */
export function siteOf(roll) {
  const shape = ['list', 'table', 'cards'][roll(3)];
  const titles = shuffled(roll, TITLES).slice(0, 3 + roll(3));
  const boxes = titles.map((title) => ({ title, items: headlines(roll, 5) }));
  return { shape, titles, boxes, prefix: '', wrappers: 0, box: 'div', heading: 'h2', notices: [] };
}

const withItems = (site, change) => ({
  ...site,
  boxes: site.boxes.map((box) => ({ ...box, items: change(box.items) })),
});

export const CHANGES = {
  'rename classes': (site, roll) => ({ ...site, prefix: `${WORDS[roll(WORDS.length)]}-` }),
  'rename tags': (site) => ({ ...site, box: 'section', heading: 'h3' }),
  wrap: (site) => ({ ...site, wrappers: site.wrappers + 1 }),
  'insert notices': (site, roll) => ({ ...site, notices: headlines(roll, 1 + roll(4)) }),
  'insert a box': (site, roll) => ({
    ...site,
    boxes: site.boxes.toSpliced(roll(site.boxes.length), 0, { title: 'Offers', items: headlines(roll, 5) }),
  }),
  reorder: (site, roll) => ({ ...site, boxes: shuffled(roll, site.boxes) }),
  grow: (site, roll) => withItems(site, (items) => [...headlines(roll, 1 + roll(7)), ...items]),
  shrink: (site, roll) => withItems(site, (items) => items.slice(0, 1 + roll(3))),
  'new stories': (site, roll) => withItems(site, (items) => headlines(roll, items.length)),
};

export const without = (site, title) => ({ ...site, boxes: site.boxes.filter((box) => box.title !== title) });

export function htmlOf({ shape, titles, boxes, prefix, wrappers, box, heading, notices }) {
  const each = (items, write) => items.map(write).join('');
  const link = (text) => `<a href="/story/${text.replaceAll(' ', '-')}">${text}</a>`;
  const body = {
    list: (items) => `<ul>${each(items, (text) => `<li class="${prefix}item">${link(text)}</li>`)}</ul>`,
    table: (items) => `<table>${each(items, (text) => `<tr><td>${link(text)}</td></tr>`)}</table>`,
    cards: (items) => each(items, (text) => `<div class="${prefix}card"><p>${link(text)}</p></div>`),
  }[shape];
  const wrapped = (html) => `${'<div>'.repeat(wrappers)}${html}${'</div>'.repeat(wrappers)}`;
  const panel = ({ title, items }) =>
    wrapped(
      `<${box} class="${prefix}panel"><${heading}>${title}</${heading}>${wrapped(body(items))}</${box}>`,
    );
  return `<!doctype html><title>The Courier</title><header><h1>The Courier</h1>
    <ul class="${prefix}menu">${each(titles, (title) => `<li><a href="/${title}">${title}</a></li>`)}</ul></header>
    ${each(notices, (text) => `<p>${text}</p>`)}<main>${each(boxes, panel)}</main>
    <footer><p>About us</p><p>Contact</p></footer>`;
}
