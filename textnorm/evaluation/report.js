"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const rows = data.rows;
const PAGE = 100;
const CONTEXT = 40; // tokens shown on each side of one
// Decided for the whole corpus, so that the columns stay in place from page to page.
const ifFilled = (header, column) => Boolean(column?.some(Boolean)) && header;
const [ID, CLASS, INPUT] = [ifFilled("id", rows.id), ifFilled("class", rows.class), ifFilled("input", rows.source)];
const SENTENCE = Boolean(data.sentences || rows.before) && "sentence";
const byId = (id) => document.getElementById(id);
const figure = (value) => (value === null ? "–" : value.toFixed(1));
const range = (low, high) => (low === null ? "" : `${figure(low)} to ${figure(high)}`);

// Strings are appended as text nodes, so nothing in them is read as markup.
function element(tag, children = [], properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[children].flat());
  return made;
}

// By most of the letters, since a right-to-left sentence may start with a Latin name.
function directed(cell) {
  const count = (pattern) => (cell.textContent.match(pattern) || []).length;
  cell.dir = 2 * count(/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/gu) > count(/\p{L}/gu) ? "rtl" : "ltr";
  return cell;
}

// A column whose header is false is left out.
function fill(id, header, body) {
  const kept = (cells) => cells.filter((_, column) => header[column] !== false);
  const line = (tag, cells) => element("tr", kept(cells).map((cell) => directed(element(tag, cell))));
  byId(id).replaceChildren(line("th", header), ...body.map((cells) => line("td", cells)));
}

// Marks whole words, or whole graphemes in text with no spaces, so that no cluster or joined form is broken.
function differences(expected, output) {
  const spaced = /\s/.test(expected + output) || Math.max(expected.length, output.length) < 30;
  const split = (text) => (spaced ? text.match(/\s+|\S+/g) || [] : Array.from(new Intl.Segmenter().segment(text), (each) => each.segment));
  const [a, b] = [split(expected), split(output)];
  if (a.length * b.length > 4e6) return [element("ins", expected), element("del", output)];
  const common = Array.from({ length: a.length + 1 }, () => new Uint32Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  const [left, right] = [element("span"), element("span")];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) {
      left.append(a[i++]);
      right.append(b[j++]);
    } else if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) left.append(element("ins", a[i++]));
    else right.append(element("del", b[j++]));
  }
  return [left, right];
}

function compared(references, output, correct) {
  const others = references.slice(1).map((each) => `\nor: ${each}`);
  const [expected, got] = correct || data.level === "phrases" ? [references[0], output] : differences(references[0], output);
  return [[expected, ...others], got];
}

// A mention comes with the text around it, and a token with its place in a sentence.
function inSentence({ source, before, after, sentence, position }) {
  if (data.sentences) {
    const tokens = data.sentences[sentence];
    const [start, end] = [Math.max(position - CONTEXT, 0), position + 1 + CONTEXT];
    before = [...(start > 0 ? ["…"] : []), ...tokens.slice(start, position), ""].join(" ");
    after = ["", ...tokens.slice(position + 1, end), ...(end < tokens.length ? ["…"] : [])].join(" ");
  }
  return element("span", [before, element("mark", source), after], { className: "sentence" });
}

function bar(score) {
  const part = (className, from, to) => {
    const made = element("div", [], { className });
    made.style.left = `${from}%`;
    if (to !== undefined) made.style.width = `${to - from}%`;
    return made;
  };
  const parts = [part("bar", 0, score.value), part("interval", score.low, score.high), part("tick", score.baseline)];
  return element("div", parts, { className: "track", title: `as is: ${figure(score.baseline)}` });
}

byId("title").textContent = `${data.system} on ${data.corpus}`;
byId("about").textContent = `${data.items.toLocaleString("en")} ${data.level}. Format: ${data.format}. Matching: ${data.matching}.`;
fill(
  "scores",
  ["%", data.system, "95% interval", "as is", ...(data.against ? [data.against, "p"] : [])],
  data.scores.map((score) => [
    data.labels[score.metric], figure(score.value), range(score.low, score.high), figure(score.baseline),
    ...(data.against ? [figure(score.other), score.p === null ? "–" : score.p.toFixed(3)] : []),
  ]),
);
fill("chart", ["class", "items", "", "%"], data.by_class.map((each) => [each.class, each.total.toLocaleString("en"), bar(each), figure(each.value)]));
byId("chart").parentElement.hidden = !data.by_class.length;
fill(
  "commonest",
  ["times", INPUT, "expected", "output", SENTENCE && "first sentence"],
  data.commonest.map((each) => [each.len, each.source, ...compared([each.reference], each.output, false), SENTENCE && inSentence(each)]),
);
// If no error comes twice, this table would only repeat the next one.
byId("commonest").parentElement.hidden = !data.commonest.some((each) => each.len > 1);

const views = {
  errors: (n) => !rows.correct[n],
  all: () => true,
  correct: (n) => rows.correct[n],
  ...(rows.should_stay && { "changed, but should stay": (n) => rows.should_stay[n] && !rows.correct[n] }),
  ...(rows.changes_value && { "changes a number": (n) => rows.changes_value[n] }),
  ...(rows.seen && { "unseen errors": (n) => !rows.seen[n] && !rows.correct[n] }),
  ...(rows.other_correct && { "the systems differ": (n) => rows.other_correct[n] !== rows.correct[n] }),
};
const form = byId("filters");
const controls = form.elements;
controls.show.append(...Object.keys(views).map((name) => new Option(name, name)));
controls.class.append(new Option("all", ""), ...data.by_class.map((each) => new Option(each.class, each.class)));
controls.class.parentElement.hidden = !CLASS;
let matching = [];
let page = 0;

function filter() {
  const [view, kind, search] = [views[controls.show.value], controls.class.value, controls.search.value.toLowerCase()];
  const holds = (n) => [rows.id?.[n] ?? "", rows.source[n], rows.output[n], ...rows.references[n]].some((text) => text.toLowerCase().includes(search));
  matching = [...rows.line.keys()].filter((n) => view(n) && (!kind || rows.class[n] === kind) && (!search || holds(n)));
  show(0);
}

function show(number) {
  page = number;
  const shown = matching.slice(page * PAGE, (page + 1) * PAGE);
  fill(
    "items",
    ["line", ID, CLASS, INPUT, "expected", "output", ...(data.against ? [data.against] : []), SENTENCE],
    shown.map((n) => [
      rows.line[n], rows.id?.[n], rows.class[n], rows.source[n], ...compared(rows.references[n], rows.output[n], rows.correct[n]),
      ...(data.against ? [compared(rows.references[n], rows.other_output[n], rows.other_correct[n])[1]] : []),
      SENTENCE && inSentence(Object.fromEntries(Object.entries(rows).map(([name, column]) => [name, column[n]]))),
    ]),
  );
  const held = rows.line.length < data.items ? ` (this page holds ${rows.line.length.toLocaleString("en")} items, errors first)` : "";
  const place = shown.length ? `${page * PAGE + 1} to ${page * PAGE + shown.length} of ${matching.length.toLocaleString("en")}` : "none";
  byId("count").textContent = place + held;
  byId("previous").disabled = page === 0;
  byId("next").disabled = (page + 1) * PAGE >= matching.length;
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
byId("previous").addEventListener("click", () => show(page - 1));
byId("next").addEventListener("click", () => show(page + 1));
filter();
