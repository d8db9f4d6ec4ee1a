const LANE_HEIGHT = 22, DRAG_SLACK = 4, SHORTEST_VIEW_NS = 100;

function firstEndingAfter(bars, ns) {
  let low = 0, high = bars.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (bars[middle].end_ns > ns) high = middle; else low = middle + 1;
  }
  return low;
}

// `onChoose` is given the bar that is clicked, or reached with the keys. The result can `mark` one.
function timeline(name, lanes, onChoose = () => {}) {
  const canvas = make("canvas", { style: `height: ${(lanes.length + 1) * LANE_HEIGHT}px`, tabIndex: 0, role: "application", ariaLabel: name });
  const status = make("p", { className: "weak", ariaLive: "polite", style: "white-space: nowrap; overflow: hidden; text-overflow: ellipsis" }, "\u00a0");
  const whole = Math.max(1, ...lanes.map(lane => lane.bars.at(-1)?.end_ns ?? 0)), pointers = new Map();
  let start = 0, length = whole, marked = null, travelled = 0;
  const margin = () => canvas.clientWidth < 500 ? 64 : 124, perPixel = () => length / (canvas.clientWidth - margin());
  const timeAt = x => start + (x - margin()) * perPixel(), xOf = ns => margin() + (ns - start) / perPixel();

  function ruler(pen) {
    const least = perPixel() * 100, power = 10 ** Math.floor(Math.log10(least)), step = [1, 2, 5, 10].find(digit => digit * power >= least) * power;
    const decimals = Math.max(0, 6 - Math.floor(Math.log10(step) + 1e-9)), labels = [];
    for (let ns = Math.ceil(start / step) * step; xOf(ns) < canvas.clientWidth - 50; ns += step) {
      labels.push(`${(ns / 1e6).toFixed(decimals)} ms`);
      pen.fillRect(xOf(ns), 4, 1, LANE_HEIGHT - 4);
      pen.fillText(labels.at(-1), xOf(ns) + 4, LANE_HEIGHT / 2);
    }
    canvas.dataset.ruler = labels.join(";");
  }
  const draw = drawn(canvas, (pen, ink) => {
    length = Math.min(whole, Math.max(SHORTEST_VIEW_NS, length));
    start = Math.min(whole - length, Math.max(0, start));
    ruler(pen);
    const box = bar => {
      const left = Math.max(margin(), xOf(bar.start_ns));
      return [left, Math.min(canvas.clientWidth, xOf(bar.end_ns)) - left];
    };
    lanes.forEach(({ name, bars }, row) => {
      const y = (row + 1) * LANE_HEIGHT;
      pen.fillStyle = ink;
      pen.fillText(name.slice(0, margin() / 6), 0, y + LANE_HEIGHT / 2, margin() - 4);
      // Bars that share a pixel are skipped, so the cost follows the width rather than their number.
      for (let at = firstEndingAfter(bars, start); at < bars.length && xOf(bars[at].start_ns) < canvas.clientWidth;) {
        const bar = bars[at], [left, wide] = box(bar);
        pen.fillStyle = rgb(bar.colour);
        pen.fillRect(left, y + 2, wide > 3 ? wide - 1 : Math.max(1, wide), LANE_HEIGHT - 4);
        pen.fillStyle = "#000";
        if (wide > 36) pen.fillText(bar.text.slice(0, (wide - 6) / 6.5), left + 4, y + LANE_HEIGHT / 2, wide - 8);
        at = Math.max(at + 1, firstEndingAfter(bars, timeAt(left + 1)));
      }
      const [left, wide] = marked?.row === row ? box(marked.bar) : [0, -1];
      if (wide >= 0) Object.assign(pen, { lineWidth: 2 }).strokeRect(left, y + 1, Math.max(2, wide), LANE_HEIGHT - 2);
    });
  });

  function zoom(factor, pivot = start + length / 2) {
    factor = Math.min(whole / length, Math.max(SHORTEST_VIEW_NS / length, factor));
    [start, length] = [pivot - (pivot - start) * factor, length * factor];
    draw();
  }
  function mark(row, bar) {
    marked = bar && { row, bar };
    status.textContent = bar ? `${time(bar.end_ns - bar.start_ns)}: ${bar.text}` : "\u00a0";
    if (bar && (bar.end_ns <= start || bar.start_ns >= start + length)) start = (bar.start_ns + bar.end_ns - length) / 2;
    draw();
  }
  function choose(found) {
    if (!found?.bar) return;
    mark(found.row, found.bar);
    onChoose(found.bar);
  }
  function barAt({ offsetX, offsetY }) {
    const row = Math.floor(offsetY / LANE_HEIGHT) - 1, bars = lanes[row]?.bars ?? [], bar = bars[firstEndingAfter(bars, timeAt(offsetX))];
    return offsetX >= margin() && bar?.start_ns <= timeAt(offsetX + 1) ? { row, bar } : null;
  }
  // The wheel alone scrolls the page. A touchpad's pinch comes as Ctrl with the wheel.
  canvas.addEventListener("wheel", wheel => {
    if (!wheel.ctrlKey && !wheel.metaKey) return;
    wheel.preventDefault();
    zoom(1.004 ** Math.max(-120, Math.min(120, wheel.deltaY * (wheel.deltaMode ? 40 : 1))), timeAt(wheel.offsetX));
  }, { passive: false });
  canvas.onpointerdown = pointer => {
    travelled = pointers.size ? Infinity : 0;
    pointers.set(pointer.pointerId, pointer.offsetX);
    canvas.setPointerCapture(pointer.pointerId);
  };
  canvas.onpointermove = pointer => {
    const last = pointers.get(pointer.pointerId), other = [...pointers].find(([id]) => id !== pointer.pointerId)?.[1];
    if (last == null) {
      const bar = barAt(pointer)?.bar;
      return showTip(bar && `${time(bar.end_ns - bar.start_ns)}: ${bar.text}`, pointer);
    }
    pointers.set(pointer.pointerId, pointer.offsetX);
    travelled += Math.abs(pointer.offsetX - last);
    if (other != null) return zoom(Math.max(1, Math.abs(last - other)) / Math.max(1, Math.abs(pointer.offsetX - other)), timeAt(other));
    start -= (pointer.offsetX - last) * perPixel();
    draw();
  };
  canvas.onpointerup = pointer => { if (pointers.delete(pointer.pointerId) && travelled < DRAG_SLACK) choose(barAt(pointer)); };
  canvas.onpointercancel = pointer => pointers.delete(pointer.pointerId);
  canvas.onpointerleave = () => showTip(null);
  canvas.ondblclick = () => zoom(Infinity);
  canvas.onkeydown = press => {
    const row = marked?.row ?? lanes.length - 1, bars = lanes[row].bars, at = marked ? bars.indexOf(marked.bar) : -1;
    const beside = other => lanes[other] && { row: other, bar: lanes[other].bars[firstEndingAfter(lanes[other].bars, marked?.bar.start_ns ?? 0)] ?? lanes[other].bars.at(-1) };
    const middle = marked ? (marked.bar.start_ns + marked.bar.end_ns) / 2 : undefined;
    const action = {
      ArrowRight: () => choose({ row, bar: bars[at + 1] }), ArrowLeft: () => choose({ row, bar: bars[Math.max(0, at - 1)] }),
      ArrowUp: () => choose(beside(row - 1)), ArrowDown: () => choose(beside(row + 1)),
      Home: () => choose({ row, bar: bars[0] }), End: () => choose({ row, bar: bars.at(-1) }),
      "+": () => zoom(0.5, middle), "=": () => zoom(0.5, middle), "-": () => zoom(2, middle), 0: () => zoom(Infinity),
    }[press.key];
    if (!action || press.ctrlKey || press.metaKey || press.altKey) return;
    press.preventDefault();
    action();
  };
  const tools = make("div", { className: "tools" },
    button("+", "Zoom in", () => zoom(0.5)), button("−", "Zoom out", () => zoom(2)), button("All", "Show everything", () => zoom(Infinity)),
    make("span", { className: "weak" }, "Drag to pan. Zoom with Ctrl and the wheel, two fingers, or + and −. Arrow keys go from bar to bar."));
  const find = isIt => lanes.map((lane, row) => [row, lane.bars.find(isIt)]).find(([, bar]) => bar) ?? [];
  return { parts: [canvas, status, tools], mark: isIt => mark(...find(isIt)) };
}

// A bar for each frame. Those in `slow` are red, and can be chosen.
function frameGraph({ frames, top_us }, slow, onChoose) {
  const canvas = make("canvas", { style: "height: 110px; cursor: pointer", role: "img", ariaLabel: "The time of each frame" });
  const longest = Math.max(1, top_us), width = () => canvas.clientWidth / frames.length;
  let chosen = null;
  const draw = drawn(canvas, (pen, ink) => frames.forEach(([frame, us], at) => {
    pen.fillStyle = frame === chosen ? ink : rgb(slow.has(frame) ? data.idle : data.busy);
    pen.fillRect(at * width(), 110, Math.max(slow.has(frame) ? 2 : 1, width() * 0.85), -Math.max(1, 110 * us / longest));
  }));
  canvas.onclick = ({ offsetX }) => {
    const distances = frames.map(([frame], at) => [slow.has(frame) ? Math.abs((at + 0.5) * width() - offsetX) - width() / 2 : Infinity, frame]);
    const [distance, frame] = distances.reduce((one, other) => other[0] < one[0] ? other : one);
    if (distance < 16) onChoose(frame);
  };
  return { parts: [say(`Each bar is a frame, and the top is ${time(longest * 1000)}. The red ones are the slowest: choose one to see why.`, "weak"), canvas],
    mark: frame => { chosen = frame; draw(); } };
}
