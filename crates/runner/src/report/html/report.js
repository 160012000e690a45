// The report: its cases are in the page.
/* global list, one, unpack */

list.show(unpack(JSON.parse(one("#data", HTMLElement).textContent ?? "")));
