"use strict";

const list = document.querySelector(".results");
const results = [...list.children];
const pageSize = Number(list.dataset.pageSize);
const filters = document.querySelector(".filters");
const query = filters.querySelector("input");
const selects = [...filters.querySelectorAll("select")];
const [previous, next] = document.querySelectorAll(".pager button");
const searchable = new Map();
let matches = results;
let shown = results.slice(0, pageSize);
let first = 0;

const folded = (string) => string.toLowerCase().replace(/\s+/g, " ");

// The original and the edited text are searched apart, so that a phrase can run across an edit.
function wordsOf(result) {
  if (!searchable.has(result)) {
    const without = (tag) =>
      [...result.querySelectorAll("p, .remark")].map((part) =>
        [...part.childNodes].map((node) => (node.nodeName === tag ? "" : node.textContent)).join(""),
      );
    searchable.set(result, [...without("INS"), ...without("DEL")].map(folded).join("\n"));
  }
  return searchable.get(result);
}

function search() {
  const wanted = folded(query.value).trim();
  const row = /^row (\d+)$/.exec(wanted)?.[1];
  const chosen = selects.filter((select) => select.selectedIndex > 0);
  matches = results.filter(
    (result) =>
      chosen.every((select) => result.dataset[select.name] === select.value) &&
      (!wanted || (row ? result.dataset.row === row : wordsOf(result).includes(wanted))),
  );
  show(0);
}

function show(start) {
  first = start;
  for (const result of shown) result.hidden = true;
  shown = matches.slice(first, first + pageSize);
  for (const result of shown) {
    result.hidden = false;
    offerWholeText(result);
  }
  const [from, to, of] = [first + 1, first + shown.length, matches.length].map((n) => n.toLocaleString("en"));
  document.querySelector(".pager p").textContent = shown.length ? `${from} to ${to} of ${of}` : "Nothing matches.";
  previous.hidden = next.hidden = matches.length <= pageSize;
  previous.disabled = first === 0;
  next.disabled = first + pageSize >= matches.length;
}

function offerWholeText(result) {
  if (!result.querySelector(".skipped > span") || result.querySelector("button")) return;
  const button = result.appendChild(document.createElement("button"));
  const label = () => (button.textContent = result.matches(".whole") ? "Show less" : "Show the whole text");
  label();
  button.addEventListener("click", () => {
    result.classList.toggle("whole");
    label();
  });
}

filters.addEventListener("input", search);
for (const button of [previous, next]) {
  button.addEventListener("click", () => {
    show(first + button.dataset.step * pageSize);
    filters.scrollIntoView();
  });
}

// In a notebook's frame a link resolves against the notebook's address, and would load that.
if (location.protocol === "about:") {
  for (const link of document.querySelectorAll("a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.querySelector(link.getAttribute("href")).scrollIntoView();
    });
  }
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
// A browser puts back the reader's filters after the script has run, when they come back to the page.
addEventListener("pageshow", search);

filters.hidden = false;
search();
