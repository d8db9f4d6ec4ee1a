"use strict";
const data = JSON.parse(document.getElementById("data").textContent);

// Children that are strings become text nodes, so a label is never read as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity).filter(child => child != null && child !== false));
  return element;
}
const say = (text, className = "") => text == null ? null : make("p", { className }, text);
const card = (title, about, ...children) => make("section", {}, make("h2", {}, title), say(about, "weak"), ...children);
const button = (text, ariaLabel, onclick) => make("button", { type: "button", ariaLabel, onclick }, text);
const rgb = colour => `rgb(${colour})`;
function scaled(number, units) {
  if (number == null) return "";
  const step = Math.min(3, Math.floor(Math.log10(Math.max(1, number)) / 3)), value = number / 1000 ** step;
  return value.toFixed(step ? (value < 100) + (value < 10) : 0) + units[step];
}
const time = ns => scaled(ns, [" ns", " µs", " ms", " s"]);
const count = number => scaled(number, ["", "k", "M", "G"]);
const chip = ([name, colour, title = ""]) => make("span", { className: "chip", style: `background: ${rgb(colour)}`, title }, name);
const legend = (lead, entries) => make("div", { className: "legend" }, make("span", { className: "weak" }, lead), entries.map(chip));

function meter([name, percent, colour]) {
  const fill = make("div", { style: `width: ${Math.min(percent, 100)}%; background: ${rgb(colour)}` });
  return make("div", { className: "meter" }, make("span", {}, name), make("div", { className: "track" }, fill), make("span", {}, `${percent}%`));
}

// A canvas keeps its pixels, so it must be drawn again for another size or theme.
function drawn(canvas, paint) {
  const draw = () => {
    const pen = canvas.getContext("2d"), ink = getComputedStyle(canvas).color;
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    if (canvas.clientWidth) paint(Object.assign(pen, { font: "12px system-ui, sans-serif", textBaseline: "middle", fillStyle: ink, strokeStyle: ink }), ink);
  };
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  return draw;
}

function showTip(text, { clientX, clientY } = {}) {
  const tip = Object.assign(document.getElementById("tip"), { hidden: !text, textContent: text });
  if (text) Object.assign(tip.style, { left: `${Math.max(0, Math.min(clientX + 12, innerWidth - tip.offsetWidth - 20))}px`, top: `${clientY + 16}px` });
}
