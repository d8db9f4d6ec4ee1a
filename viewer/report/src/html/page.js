const { live, frame, headline } = data, unitChip = unit => unit == null ? null : chip(data.units[unit]);
const share = ns => ns == null ? "" : `${(100 * ns / (frame.events_ns || 1)).toFixed(1)}%`;

// The rows come as bare lists, which makes a large frame's page a fraction of the size.
const ranges = (frame?.ranges ?? []).map(([name, start, end, depth, gpu_ns, draws, vertices, fragments, unit, isPass], position) =>
  ({ name: data.texts[name], start, end, depth, gpu_ns, draws, vertices, fragments, unit, isPass, position }));
let drawCount = 0, reached_ns = 0;
const events = (frame?.events ?? []).map(([isDraw, call, place, gpu_ns, spread_ns, vertices, fragments, unit, shader], position) => ({
  index: isDraw ? drawCount++ : null, call: data.texts[call], place: ranges[place]?.name ?? "", gpu_ns, spread_ns, vertices, fragments, unit,
  shader: data.texts[shader] ?? "", position, start_ns: reached_ns, end_ns: reached_ns += gpu_ns ?? 0 }));
const title = event => event.index == null ? event.call : `Draw ${event.index}, ${event.call}`;

const selected = make("section", { id: "selected", ariaLive: "polite", tabIndex: 0 }), views = {};
function select(item, goThere = false) {
  const isRange = "start" in item, hadFocus = selected.contains(document.activeElement);
  selected.replaceChildren(...make("div", {}, isRange ? rangeDetails(item) : eventDetails(item)).children);
  selected.scrollTop = 0;
  views.events.mark(isRange ? null : item);
  views.ranges?.mark(isRange ? item : null);
  views.timeline.mark(bar => bar.item === item);
  for (const thumbnail of views.thumbnails) thumbnail.ariaPressed = `${thumbnail.item === item}`;
  if (goThere) selected.parentElement.scrollIntoView();
  if (goThere || hadFocus) selected.focus({ preventScroll: true });
}
const link = (text, item, goThere) => make("a", { href: "#selected", onclick: click => { click.preventDefault(); select(item, goThere); } }, text);

const workLine = ({ vertices, fragments }) =>
  say([[vertices, "vertices"], [fragments, "fragments"]].filter(([number]) => number != null).map(([number, noun]) => `${count(number)} ${noun}`).join(", "));
const shareLine = item => say(`${share(item.gpu_ns)} of the events' time`, "weak");

function eventDetails(event) {
  const more = frame.details[event.position], thumbnail = data.thumbnails[event.index];
  const timed = event.gpu_ns == null ? say("Not timed", "verdict") : [say(`${time(event.gpu_ns)} ± ${time(event.spread_ns)}`, "verdict"), shareLine(event)];
  const limiter = event.unit == null ? null : ["Limited by ", unitChip(event.unit), `: ${data.units[event.unit][2]}.`];
  return [make("h2", {}, title(event)), say([event.place, event.shader].filter(Boolean).join(" · "), "weak"), timed, workLine(event), say(limiter),
    more ? more.sentences.map(text => say(text)) : say(frame.no_details, "weak"),
    thumbnail?.picture && make("img", { src: thumbnail.picture, alt: "Its target just after it" }),
    say(thumbnail ? thumbnail.caption : frame.no_picture, "weak"),
    more?.experiments.length > 0 && [make("h3", {}, "Experiments"), say(data.terms.experiments, "weak"), more.experiments.map(text => say(text))],
    more?.sol.length > 0 && [make("h3", {}, "Speed of light"), say(data.terms.sol, "weak"), more.sol.map(meter), more.demands.map(text => say(text, "weak"))],
    more?.counters.map(([heading, lines]) => [make("h3", {}, heading), lines.map(text => say(text))])];
}

function rangeDetails(range) {
  const costliest = events.slice(range.start, range.end).sort((a, b) => b.gpu_ns - a.gpu_ns).slice(0, 8);
  return [make("h2", {}, `${range.isPass ? "Pass" : "Marker"}: ${range.name}`), say(time(range.gpu_ns), "verdict"), shareLine(range),
    say(`${range.draws} draw${range.draws === 1 ? "" : "s"}`), workLine(range),
    range.unit != null && say(["Most of its time is limited by ", unitChip(range.unit), "."]), make("h3", {}, "Its costliest events"),
    costliest.map(event => say([link(title(event), event), ` ${time(event.gpu_ns)} `, unitChip(event.unit)]))];
}

function firstScreen() {
  const places = [[headline.pass, ranges, data.leads[0]], [headline.draw, events, data.leads[1]]]
    .map(([place, items, lead]) => place && say([lead, link(place[1], items[place[0]], true), "."]));
  const summary = make("section", { id: "summary" }, say(data.trigger), say(live?.summary ?? data.no_verdict, "verdict"), say(live?.advice),
    live?.meters.map(meter), places, say(headline.cause), headline.next_step && say([make("b", {}, "Next: "), headline.next_step]));
  return data.picture ? make("div", { className: "split" }, summary, make("section", {}, make("img", { src: data.picture, alt: "The frame" }))) : summary;
}

function runningProgram() {
  const { moments } = data.moments, slow = new Set(moments.map(moment => moment.frame)), place = make("div");
  const graph = moments.length > 1 && frameGraph(data.moments, slow, frame => show(moments.findIndex(moment => moment.frame === frame)));
  const chooser = make("select", { ariaLabel: "The moment to show", onchange: () => show(chooser.selectedIndex), style: "max-width: 100%" },
    moments.map(moment => make("option", {}, moment.title)));
  function show(at) {
    const { title, lines, lanes, flame, frame } = moments[chooser.selectedIndex = at];
    if (graph) graph.mark(frame);
    place.replaceChildren(make("div", {}, !graph && make("h3", {}, title), lines.map(text => say(text)),
      lanes.length > 0 && [legend("Colours:", data.causes), timeline("The running program's timeline", lanes).parts],
      flame.length > 0 && [make("h3", {}, "Where the CPU's time went"), say(data.terms.flame, "weak"), timeline("Flame graph", flame).parts]));
  }
  show(0);
  return card("The running program", data.terms.live, live.lines.map(text => say(text)), graph && [...graph.parts, make("div", { className: "tools" }, chooser)], place);
}

function replayedLanes() {
  const bar = (item, start_ns, end_ns, text) => ({ item, start_ns, end_ns, get text() { return text(item); }, colour: data.units[item.unit ?? data.units.length - 1][1] });
  const levels = [];
  for (const range of ranges.filter(range => range.depth < 8 && range.end > range.start)) {
    const bars = levels[range.depth] ??= [], start_ns = Math.max(events[range.start].start_ns, bars.at(-1)?.end_ns ?? 0);
    bars.push(bar(range, start_ns, Math.max(start_ns, events[range.end - 1].end_ns), range => range.name));
  }
  return [...levels.map((bars, depth) => ({ name: depth ? `Subgroups ${depth}` : "Groups", bars })).filter(Boolean),
    { name: "Events", bars: events.map(event => bar(event, event.start_ns, event.end_ns, title)) }];
}

function replayedFrame() {
  const figure = (name, field, format, rank, hint) => ({ name, value: row => row[field], text: row => format(row[field]), isNumber: true, width: "80px", rank, hint });
  const words = (name, field, rank) => ({ name, value: row => row[field], text: row => row[field], rank });
  const limiterName = row => data.units[row.unit]?.[0] ?? "";
  const times = [figure("Time", "gpu_ns", time), { ...figure("Share", "gpu_ns", share, "second", "Of the time of all events"), width: "62px" }];
  const limiter = { name: "Limiter", value: limiterName, text: limiterName, show: row => unitChip(row.unit), width: "84px", hint: data.terms.limiter };
  const fragments = figure("Fragments", "fragments", count, "third", "Runs of the fragment shader");
  views.events = table("events", events, [{ name: "Event", value: row => row.position, text: row => row.index == null ? row.call : `Draw ${row.index}` },
    ...times, limiter, words("In", "place", "second"), words("Shader", "shader", "second"), words("Call", "call", "third"), fragments], 1, select);
  views.ranges = ranges.length ? table("passes and markers", ranges,
    [words("Name", "name"), ...times, limiter, { ...figure("Draws", "draws", String, "second"), width: "62px" }, fragments], 1, select) : null;
  views.timeline = timeline("The replayed events", replayedLanes(), bar => select(bar.item));
  views.thumbnails = events.filter(event => data.thumbnails[event.index]).sort((a, b) => b.gpu_ns - a.gpu_ns).map(item => {
    const { picture, caption } = data.thumbnails[item.index];
    return make("button", { type: "button", item, onclick: () => select(item) }, picture ? make("img", { src: picture, alt: "" }) : say(caption, "weak"),
      say([`Draw ${item.index}: ${time(item.gpu_ns)} `, unitChip(item.unit)]));
  });
  return [
    make("div", { className: "columns" },
      card("The replayed frame", data.terms.frame, say(frame.time, "verdict"), frame.lines.map(text => say(text))),
      card("Time by limiter", data.terms.limiter, frame.by_limiter.map(meter)),
      card("Speed of light, estimated", data.terms.sol, frame.sol.map(meter))),
    make("div", { className: "split" }, make("div", { className: "stack" },
      card("Replayed events", data.terms.events, legend("Limited by:", data.units), views.timeline.parts),
      views.thumbnails.length > 0 && card("The target after each of the costliest draws", null, make("div", { className: "cards" }, views.thumbnails)),
      card("Events", null, views.events.parts), views.ranges && card("Passes and markers", data.terms.passes, views.ranges.parts)), selected),
  ];
}

document.title = `${data.program}: Retake profile`;
document.querySelector("main").append(...make("div", {},
  make("header", {}, make("h1", {}, data.program), say(data.origin, "weak")),
  headline.warnings.length > 0 && make("section", { id: "warnings" }, headline.warnings.map(text => say(text, "warning"))),
  firstScreen(), frame && replayedFrame(), live && runningProgram(),
  data.notes.length > 0 && card("Notes", null, data.notes.map(text => say(text)))).children);
if (events.length) select(events[headline.draw?.[0] ?? 0]);
