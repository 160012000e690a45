// Showing the characters of an input that a reader could not see, or would take for others.
/* exported CHARACTER_NAMES, INVISIBLE, marked, nameOf */
/* global make */

const INVISIBLE = /((?![\t\n ])[\p{Cc}\p{Z}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}])/gu;
const CHARACTER_NAMES = new Map([
  ["\r", "CR"],
  ["\uFEFF", "BOM"],
]);

/** @param {string} character */
function nameOf(character) {
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `«${CHARACTER_NAMES.get(character) ?? `U+${digits.padStart(4, "0")}`}»`;
}

/** @param {string} text */
function marked(text) {
  const fragment = document.createDocumentFragment();
  // `split` puts what the pattern captures at the odd positions.
  for (const [position, part] of text.split(INVISIBLE).entries()) {
    fragment.append(position % 2 ? make("mark", {}, nameOf(part)) : part);
  }
  return fragment;
}
