const PAGE_ROWS = 100, FEW_ROWS = 14;

// A column has a `name`, a `value` to sort by and the `text` that is shown, and perhaps a `width`, a `rank` that hides
// it on a narrow screen, and a `hint`. The result can `mark` a row.
function table(name, rows, columns, sortBy, onChoose) {
  const body = make("tbody"), position = make("span", { className: "weak", ariaLive: "polite" }), shownText = new Map();
  const search = make("input", { type: "search", placeholder: "Search", ariaLabel: `Search ${name}`, oninput: () => arrange() });
  const classOf = ({ isNumber, rank = "" }) => `${isNumber ? "number" : ""} ${rank}`;
  const headings = columns.map((column, at) => make("th", { className: classOf(column), title: column.hint ?? "", style: `width: ${column.width ?? "auto"}` },
    button(column.name, null, () => { [descending, sortBy] = [at === sortBy ? !descending : !!column.isNumber, at]; arrange(); })));
  const frame = make("div", { className: rows.length > FEW_ROWS ? "rows" : "rows few" },
    make("table", { role: "grid", ariaLabel: name }, make("thead", {}, make("tr", {}, headings)), body));
  let descending = true, page = 0, found = rows, marked = null;

  function arrange() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean), { value, isNumber } = columns[sortBy];
    const text = row => shownText.get(row) ?? shownText.set(row, columns.map(column => column.text(row)).join("\n").toLowerCase()).get(row);
    const keyed = rows.filter(row => words.every(word => text(row).includes(word))).map(row => [value(row) ?? (isNumber ? -1 : ""), row]);
    found = keyed.sort(([a], [b]) => ((a > b) - (a < b)) * (descending ? -1 : 1)).map(([, row]) => row);
    headings.forEach((heading, at) => { heading.ariaSort = at === sortBy ? descending ? "descending" : "ascending" : null; });
    show(0);
  }
  function show(wanted) {
    page = Math.max(0, Math.min(wanted, Math.ceil(found.length / PAGE_ROWS) - 1));
    const shown = found.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);
    const cell = (row, column) => make("td", { className: classOf(column), title: column.isNumber ? "" : column.text(row) }, column.show?.(row) ?? column.text(row));
    body.replaceChildren(...shown.map(row => make("tr", { row, onclick: () => onChoose(row) }, columns.map(column => cell(row, column)))));
    position.textContent = `${page * PAGE_ROWS + !!shown.length} to ${page * PAGE_ROWS + shown.length} of ${found.length}`;
    frame.scrollTop = 0;
    markLine();
  }
  // One row is a stop for the Tab key, and the arrow keys move it.
  function markLine() {
    const lines = [...body.children], line = lines.find(line => line.row === marked);
    lines.forEach(each => Object.assign(each, { ariaSelected: `${each === line}`, tabIndex: each === (line ?? lines[0]) ? 0 : -1 }));
    return line;
  }
  function mark(row) {
    const at = found.indexOf(marked = row), hadFocus = body.contains(document.activeElement);
    if (at >= 0 && Math.floor(at / PAGE_ROWS) !== page) show(Math.floor(at / PAGE_ROWS));
    const line = markLine();
    if (!line) return;
    // Only the table scrolls.
    const top = line.offsetTop - headings[0].offsetHeight, bottom = line.offsetTop + line.offsetHeight - frame.clientHeight;
    frame.scrollTop = Math.max(bottom, Math.min(top, frame.scrollTop));
    if (hadFocus) line.focus({ preventScroll: true });
  }
  body.onkeydown = press => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity, Enter: 0, " ": 0 }[press.key];
    if (step == null) return;
    press.preventDefault();
    onChoose(found[Math.max(0, Math.min(found.length - 1, found.indexOf(press.target.row) + step))]);
  };
  arrange();
  const pages = rows.length > PAGE_ROWS && [button("Previous", null, () => show(page - 1)), button("Next", null, () => show(page + 1))];
  return { parts: [make("div", { className: "tools" }, search, pages, position), frame], mark };
}
