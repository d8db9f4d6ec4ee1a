"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const { report } = data, { live, frame } = report;
const events = [...report.draws, ...report.other_events].sort((a, b) => a.event - b.event);
const PAGE_ROWS = 50, LANE_HEIGHT = 24, NAME_WIDTH = 100;

// Children that are strings become text nodes, so a label is never read as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(child => child != null));
  return element;
}
const say = (text, className = "") => make("p", { className }, text);
const card = (title, ...children) => make("section", {}, make("h2", {}, title), ...children);
const rgb = colour => `rgb(${colour})`;
function scaled(number, units) {
  if (number == null) return "";
  const step = Math.min(3, Math.floor(Math.log10(Math.max(1, number)) / 3)), value = number / 1000 ** step;
  return value.toFixed(step ? (value < 100) + (value < 10) : 0) + units[step];
}
const time = ns => scaled(ns, [" ns", " µs", " ms", " s"]);
const count = number => scaled(number, ["", "k", "M", "G"]);
const share = ns => `${(100 * ns / (frame.events_ns || 1)).toFixed(1)}%`;
const place = event => report.ranges[event.marker ?? event.pass]?.name ?? "";
const title = event => `${event.index ?? ""} ${event.call}`;
const chip = unit => unit && make("span", { className: "chip", style: `background: ${rgb(data.colours[unit])}` }, unit);

function meter(name, percent, colour, hint = "") {
  const fill = make("div", { style: `width: ${Math.min(percent, 100)}%; background: ${rgb(colour)}` });
  return make("div", { className: "meter", title: hint },
    make("span", {}, name), make("div", { className: "track" }, fill), make("span", {}, `${percent.toFixed(0)}%`));
}
const meters = (figures, sources = {}) => Object.entries(figures).sort((a, b) => b[1] - a[1])
  .map(([unit, percent]) => meter(unit, percent, data.colours[unit], sources[unit]));

function verdictCard() {
  if (!live) return card("Running program", say("No verdict: no frame was measured before this one.", "verdict"));
  return card("Running program", say(live.summary, "verdict"), say(live.advice),
    live.verdict && [meter("GPU busy", live.gpu_busy_percent, data.busy), meter("GPU idle", live.gpu_idle_percent, data.idle)],
    live.idle_causes.slice(0, 3).map(cause => say(`${time(cause.ns_per_frame)} idle a frame: ${cause.text}`)),
    data.system.map(text => say(text)),
    say(`Measured over ${live.frames} frames. Retake's own cost: ${time(live.overhead_ns)} a frame.`, "weak"));
}

function frameCards() {
  const sum = `${frame.draws} draws. Timed alone, the events sum to ${time(frame.events_ns)}.`;
  return make("div", { className: "columns" },
    card("Replayed frame, measured", say(`${time(frame.gpu_ns)} ± ${time(frame.spread_ns)}`, "verdict"), say(sum),
      report.findings.map(text => say(text))),
    card("Speed of light, estimated", meters(frame.sol)), card("Time by limiter", meters(frame.limited_by)));
}

function timeline(lanes) {
  const canvas = make("canvas", { style: `height: ${(lanes.length + 1) * LANE_HEIGHT}px` });
  const whole = Math.max(1, ...lanes.map(lane => lane.bars.at(-1)?.end_ns ?? 0)), tip = document.getElementById("tip");
  let start = 0, length = whole;
  const perPixel = () => length / (canvas.clientWidth - NAME_WIDTH);
  const timeAt = x => start + (x - NAME_WIDTH) * perPixel(), xOf = ns => NAME_WIDTH + (ns - start) / perPixel();
  function firstEndingAfter(bars, ns) {
    let low = 0, high = bars.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (bars[middle].end_ns > ns) high = middle; else low = middle + 1;
    }
    return low;
  }
  function draw() {
    length = Math.min(whole, Math.max(100, length));
    start = Math.min(whole - length, Math.max(0, start));
    const width = canvas.clientWidth, pen = canvas.getContext("2d"), ink = getComputedStyle(canvas).color;
    [canvas.width, canvas.height] = [width * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: "12px system-ui, sans-serif", textBaseline: "middle", fillStyle: ink });
    for (let x = NAME_WIDTH; x < width - 60; x += 140) pen.fillText(`| ${time(timeAt(x))}`, x - 1, LANE_HEIGHT / 2);
    lanes.forEach(({ name, bars }, row) => {
      const y = (row + 1) * LANE_HEIGHT;
      pen.fillStyle = ink;
      pen.fillText(name, 0, y + LANE_HEIGHT / 2);
      // Bars that share a pixel are skipped, so the cost follows the width rather than their number.
      for (let at = firstEndingAfter(bars, start); at < bars.length && xOf(bars[at].start_ns) < width;) {
        const bar = bars[at], left = Math.max(NAME_WIDTH, xOf(bar.start_ns)), wide = Math.min(width, xOf(bar.end_ns)) - left;
        pen.fillStyle = rgb(bar.colour);
        pen.fillRect(left, y + 2, wide > 3 ? wide - 1 : Math.max(1, wide), LANE_HEIGHT - 4);
        pen.fillStyle = "#000";
        if (wide > 36) pen.fillText(bar.text.slice(0, (wide - 6) / 6.5), left + 4, y + LANE_HEIGHT / 2, wide - 8);
        at = Math.max(at + 1, firstEndingAfter(bars, timeAt(left + 1)));
      }
    });
  }
  function barAt({ offsetX, offsetY }) {
    const bars = lanes[Math.floor(offsetY / LANE_HEIGHT) - 1]?.bars ?? [], bar = bars[firstEndingAfter(bars, timeAt(offsetX))];
    return offsetX >= NAME_WIDTH && bar?.start_ns <= timeAt(offsetX + 1) ? bar : null;
  }
  canvas.onwheel = wheel => {
    wheel.preventDefault();
    const pivot = timeAt(wheel.offsetX), factor = Math.max(100 / length, 1.002 ** wheel.deltaY);
    [start, length] = [pivot - (pivot - start) * factor, length * factor];
    draw();
  };
  canvas.onpointermove = pointer => {
    if (pointer.buttons) { start -= pointer.movementX * perPixel(); draw(); }
    const bar = barAt(pointer);
    tip.hidden = !bar;
    if (bar) tip.textContent = `${time(bar.end_ns - bar.start_ns)}: ${bar.text}`;
    Object.assign(tip.style, { left: `${Math.min(pointer.clientX + 12, innerWidth - 340)}px`, top: `${pointer.clientY + 16}px` });
  };
  canvas.onpointerleave = () => { tip.hidden = true; };
  canvas.onclick = click => select(events[barAt(click)?.event]);
  canvas.ondblclick = () => { length = whole; draw(); };
  new ResizeObserver(draw).observe(canvas);
  return [canvas, say("Scroll to zoom, drag to pan, double-click to see everything.", "weak")];
}

const counterLists = ({ event }) => report.counters.readings.filter(({ events }) => events.start <= event && event < events.end)
  .map(({ scope, counters }) => make("div", { className: "counters" }, say(`Hardware counters, ${scope}, from ${report.counters.source}`, "weak"),
    counters.map(({ text, name, raw }) => make("p", { title: `${name} = ${raw}` }, text))));

const selected = make("section", { id: "selected", hidden: true });
function select(event, scroll = true) {
  if (!event) return;
  const { limiter } = event, picture = data.thumbnails[event.index];
  const trial = ({ text, gpu_ns, saved_percent }) =>
    say(`${time(gpu_ns)} ${text}${saved_percent ? `: saves ${saved_percent.toFixed(0)}%` : ""}`);
  const demand = ({ percent, unit, amount, text }) => say(`${percent.toFixed(0)}% ${unit}: ${count(amount)} ${text}`, "weak");
  selected.replaceChildren(make("h2", {}, `${title(event)} ${place(event)}`), make("div", { className: "columns" },
    make("div", {}, say(`${time(event.gpu_ns) || "Not timed"} ± ${time(event.spread_ns)}`, "verdict"),
      event.ray_tracing && say(event.ray_tracing.text),
      limiter && say(["Limited by ", chip(limiter.unit), ` (${limiter.source}). ${event.cause ?? ""} ${limiter.advice}`]),
      event.doubt && say(event.doubt), event.experiments.map(trial)),
    make("div", {}, meters(event.sol, event.sol_source), event.demands.filter(({ percent }) => percent >= 1).map(demand)),
    counterLists(event), picture && make("img", { src: picture, alt: "The target after this draw" })));
  selected.hidden = false;
  if (scroll) selected.scrollIntoView({ block: "nearest" });
}

// A column is its heading, its value for sorting, and for a number how to show it.
function table(rows, columns, sortBy, onClick) {
  const body = make("tbody"), position = make("span", { className: "weak" });
  const search = make("input", { type: "search", placeholder: "Search", oninput: () => show(0) });
  let descending = true, page = 0;
  function show(wanted) {
    const words = search.value.trim().toLowerCase(), key = row => columns[sortBy][1](row) ?? (columns[sortBy][2] ? -1 : "");
    const found = rows.filter(row => !words || columns.some(([, value]) => `${value(row) ?? ""}`.toLowerCase().includes(words)))
      .sort((a, b) => ((key(a) > key(b)) - (key(a) < key(b))) * (descending ? -1 : 1));
    page = Math.max(0, Math.min(wanted, Math.ceil(found.length / PAGE_ROWS) - 1));
    const shown = found.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);
    const cell = (row, [name, value, format]) => make("td", { className: format ? "number" : "" },
      name === "Limiter" ? chip(value(row)) : value(row) == null ? "" : (format ?? String)(value(row)));
    body.replaceChildren(...shown.map(row => make("tr", { onclick: () => onClick(row) }, columns.map(column => cell(row, column)))));
    position.textContent = `${page * PAGE_ROWS + !!shown.length} to ${page * PAGE_ROWS + shown.length} of ${found.length}`;
  }
  const heading = ([name, , format], at) => make("th", { className: format ? "number" : "",
    onclick: () => { descending = at !== sortBy || !descending; sortBy = at; show(0); } }, name);
  show(0);
  return [search, make("button", { onclick: () => show(page - 1) }, "Previous"), make("button", { onclick: () => show(page + 1) }, "Next"),
    position, make("table", {}, make("thead", {}, make("tr", {}, columns.map(heading))), body)];
}

function replayCards() {
  const costliest = [...report.draws].sort((a, b) => !!a.translator - !!b.translator || b.gpu_ns - a.gpu_ns);
  const thumbnail = draw => make("div", { onclick: () => select(draw) }, make("img", { src: data.thumbnails[draw.index], alt: "" }),
    say(title(draw)), say([`${time(draw.gpu_ns)} `, chip(draw.bottleneck)]));
  const thumbnails = costliest.filter(draw => data.thumbnails[draw.index]).map(thumbnail);
  const work = [["Vertices", row => row.vertices, count], ["Fragments", row => row.fragments, count], ["Limiter", row => row.bottleneck]];
  select(costliest[0], false);
  return [
    card("Replayed events, each timed alone", timeline(data.replayed)),
    thumbnails.length ? card("The target after each of the costliest draws", make("div", { className: "cards" }, thumbnails)) : null,
    selected,
    card("Events", table(events, [["Draw", row => row.index, String], ["Call", row => row.call], ["In", place],
      ["Time", row => row.gpu_ns, time], ["Spread", row => row.spread_ns, time], ["Share", row => row.gpu_ns, share],
      ...work, ["Shader", row => row.shader],
      ...(events.some(row => row.ray_tracing) ? [["Ray tracing", row => row.ray_tracing?.text]] : [])], 3, select)),
    card("Passes and markers", table(report.ranges, [["Name", row => row.name], ["Time", row => row.events_ns, time],
      ["Share", row => row.events_ns, share], ["Draws", row => row.draws, String], ...work], 1, row => select(events[row.events.start]))),
  ];
}

const noteLine = note => say(`${note.kind}: ${note.subject}: ${note.detail}`, note.kind);
const grave = report.notes.filter(note => note.kind === "unsupported"), others = report.notes.filter(note => !grave.includes(note));
document.title = `${report.program}: Retake profile`;
document.querySelector("main").append(...[
  make("header", {}, make("h1", {}, report.program),
    say(`${data.api}, captured on ${report.captured_on.device}` + (frame ? `, replayed on ${report.replayed_on.device}` : ""), "weak")),
  data.picture_warning && make("section", { id: "picture-check" }, say(data.picture_warning, report.picture.check === "differs" ? "verdict unsupported" : "")),
  grave.length ? card("Pictures and times may be wrong", grave.map(noteLine)) : null,
  make("div", { className: "columns" }, verdictCard(), data.picture && make("section", {}, make("img", { src: data.picture, alt: "The frame" }))),
  frame && frameCards(),
  data.live && card("Live timeline, before the capture", timeline(data.live)),
  frame && replayCards(),
  card("Notes", frame && say(`Draws were timed by ${report.method.name}.`), others.map(noteLine)),
].flat().filter(Boolean));
