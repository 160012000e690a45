// The report: its cases are in the page.
/* global list, one, showCodeIn, unpack */

showCodeIn(".message, .warning");
list.show(unpack(JSON.parse(one("#data", HTMLElement).textContent ?? "")));
addEventListener("load", () => list.reveal());
