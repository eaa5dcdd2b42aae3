"use strict";
// Reading an answer as `tracer mark` does. The replies come ready made, so judging is comparing.

const DECIMAL = /^([-+]?)(\d*)\.?(\d*)(?:e([-+]?\d{1,9}))?$/i;
const THOUSANDS = /^[-+]?[1-9]\d{0,2}([,\s]\d{3})+(\.\d*)?$/;
const SHAPE = /^[([]?\s*\d{1,9}(?:\s*(?:[x×*,\s]|by)\s*\d{1,9})*,?\s*[)\]]?$/;

/** Wide, small and raised characters as the usual ones, with nothing around the number. */
const plain = (typed) =>
  typed
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^$&")
    .normalize("NFKC")
    .replace(/[−–—‐‑]/g, "-")
    .replace(/^[=≈~\s]+|(?<=[\d%])[.\s]+$/g, "")
    .replace(/(?<!\d)\s|\s(?!\d)/g, "");

/** NaN if it is none. The point is moved in the text, so that 62.2% is exactly 0.622. */
function decimal(text, shift = 0) {
  const [, sign, whole = "", part = "", power = 0] = text.match(DECIMAL) ?? [];
  const digits = (whole + part).replace(/^0+(?=\d)/, "");
  const exponent = power - part.length;
  if (!digits || digits.length > 30 || Math.abs(exponent + digits.length - 1) > 100) return NaN;
  return Number(`${sign}${digits}e${exponent + shift}`);
}

function number(text, shift) {
  const [, top, bottom] = text.match(/^([-+]?\d+)[/÷⁄]([-+]?\d+)$/) ?? [];
  return top
    ? Number((decimal(top, shift) / decimal(bottom)).toPrecision(12))
    : decimal(text, shift);
}

/** What the text may mean: nothing, one number, or two for 1,250. */
function readings(typed) {
  if (typed.length > 100 || /\p{Nd}[¼-¾⅐-⅞]/u.test(typed)) return [];
  const bare = plain(typed).replace(/^\(([-+].*)\)$/, "$1"); // a spreadsheet's (1.5) is negative
  const text = bare.replace(/%$/, "").replace(/[x×*·]10(?:\^|\*\*)\(?([-+]?\d+)\)?/g, "e$1");
  const spellings = [text.replaceAll(",", ".")];
  if (THOUSANDS.test(text)) spellings.push(text.replace(/[,\s]/g, ""));
  return spellings.map((each) => number(each, bare.endsWith("%") ? -2 : 0)).filter(Number.isFinite);
}

function shapes(typed) {
  const text = typed.normalize("NFKC").toLowerCase().trim();
  return SHAPE.test(text) ? [text.match(/\d+/g).map(Number).join("×")] : [];
}

function firstFitting(question, answer) {
  const fits = ([band]) =>
    Array.isArray(band) ? band[0] <= answer && answer <= band[1] : band === answer;
  const [, outcome, said, mistake] = question.replies.find(fits) ?? [
    "",
    "wrong",
    question.otherwise,
    "",
  ];
  return { outcome, said: markup(said), mistake };
}

function judge(question, typed) {
  const read = { number: readings, shape: shapes, option: (chosen) => [chosen] }[question.entry];
  const replies = read(typed).map((answer) => firstFitting(question, answer));
  const example = question.entry === "shape" ? "2x3" : "0.5, −1.2, 1/3, 62.2% or 1e-3";
  const said = `That is not a ${question.entry} I can read. Try one like ${example}.`;
  return (
    replies.find(({ outcome }) => outcome === "right") ??
    replies[0] ?? { outcome: "unreadable", said, mistake: "" }
  );
}
