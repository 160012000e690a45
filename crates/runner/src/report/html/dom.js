// Finding and making elements. Text is only ever added as text.
/* exported keepClearOf, make, one, prose, showCodeIn */
"use strict";

/** @typedef {Node | string | false} Child */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function one(selector, type) {
  const found = document.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page lacks ${selector}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} name
 * @param {Partial<HTMLElementTagNameMap[NoInfer<K>]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function make(name, properties, ...children) {
  return fill(Object.assign(document.createElement(name), properties), ...children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/**
 * A message, in which what stands between backticks becomes code. Backticks that may be part of a
 * value stay: those within quotation marks, and all of them if they do not pair up plainly.
 * @param {string} text
 */
function prose(text) {
  /** @type {(Node | string)[]} */
  const parts = [];
  // `split` puts what the pattern captures at the odd positions.
  for (const [position, part] of text.split(/("(?:[^"\\]|\\.)*"|(?<![\w`])`[^`\n]+`(?![\w`]))/).entries()) {
    if (position % 2 === 0 && part.includes("`")) return text;
    parts.push(part.startsWith("`") ? make("code", { className: "quoted" }, part.slice(1, -1)) : part);
  }
  const fragment = document.createDocumentFragment();
  fragment.append(...parts);
  return fragment;
}

/** @param {string} selector The elements whose own text is a message that the kit has written. */
function showCodeIn(selector) {
  for (const element of document.querySelectorAll(selector)) {
    for (const node of [...element.childNodes]) {
      if (node instanceof Text) node.replaceWith(prose(node.data));
    }
  }
}

/**
 * Tells the style sheet the height of a bar that floats over the page, which depends on how it wraps.
 * @param {HTMLElement} bar
 * @param {string} property
 * @returns What measures it at once, for when the page is about to scroll.
 */
function keepClearOf(bar, property) {
  const measure = () => document.documentElement.style.setProperty(property, `${bar.offsetHeight}px`);
  new ResizeObserver(measure).observe(bar);
  return measure;
}
