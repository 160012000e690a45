// Any bytes as text that a text area can hold, which would hide some characters and turn CR into LF.
/* exported contentOf, spellPasted, spelled */
/* global CHARACTER_NAMES, INVISIBLE, nameOf */

/** @typedef {(string | number)[]} Content Pieces of text, and a number for each byte that is not UTF-8. */

const SPELLING = /«(CR|BOM|0x[0-9A-F]{2}|U\+(?!D[89A-F]..»)(?:10|[0-9A-F])?[0-9A-F]{4})»/g;

/** @param {Content} content */
function spelled(content) {
  /** @param {string} text What looks like a spelling is spelled too, so that it stays what it is. */
  const spellText = (text) => text.replace(SPELLING, `${nameOf("«")}$1»`).replace(INVISIBLE, nameOf);
  const spellByte = (/** @type {number} */ byte) => `«0x${byte.toString(16).toUpperCase()}»`;
  return content.map((piece) => (typeof piece === "string" ? spellText(piece) : spellByte(piece))).join("");
}

/**
 * @param {string} text
 * @returns {Content}
 */
function contentOf(text) {
  /** @param {string} name */
  const meaning = (name) => {
    if (name.startsWith("0x")) return Number(name);
    const named = [...CHARACTER_NAMES].find(([, other]) => other === name);
    return named ? named[0] : String.fromCodePoint(parseInt(name.slice(2), 16));
  };
  // `split` puts what the pattern captures at the odd positions.
  return text.split(SPELLING).map((part, position) => (position % 2 ? meaning(part) : part));
}

/** @param {ClipboardEvent} event */
function spellPasted(event) {
  const pasted = event.clipboardData?.getData("text/plain") ?? "";
  const text = pasted.replace(INVISIBLE, nameOf);
  // Unlike a change of the value, this command can be undone with Ctrl+Z.
  if (text !== pasted && document.execCommand("insertText", false, text)) event.preventDefault();
}
