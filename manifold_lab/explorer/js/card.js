// The card that says which row the pointer is on.

import { clamp, make } from "./dom.js";
import { pictureOf } from "./marks.js";

const GAP = 36; // pixels from the point, so that the card leaves its neighbours in view

export function fillCard(card, about, row) {
  const details = about.details.map(([name, values]) =>
    make("div", {}, make("span", {}, name), make("span", {}, values[row])),
  );
  const picture = about.images ? [pictureOf(about, row)] : [];
  const label = about.labels[row].replace(/^\d+$/, "row $&");
  card.replaceChildren(make("strong", {}, label), ...picture, ...details);
}

/** Put the card beside a point of the window, and inside the element that holds it. */
export function placeCard(card, [x, y]) {
  const box = card.parentElement.getBoundingClientRect();
  const [wide, high] = [card.offsetWidth, card.offsetHeight];
  const left = x + GAP + wide < box.right ? x + GAP : x - GAP - wide;
  const top = clamp(y - box.top - high / 2, 0, Math.max(0, box.height - high));
  card.style.translate = `${Math.max(0, left - box.left)}px ${top}px`;
}
