"use strict";
// Draws each run that the page holds. Times are in nanoseconds. A row is drawn a pixel column at
// a time, from running sums, so a frame costs the same however many spans there are.
// Text from the program reaches the page only through textContent.

const COLORS = ["#009e73", "#d55e00", "#cc79a7", "#c3c9d1", "#56b4e9", "#e8d44d", "#6b5b95"];
const [RUNNING, GIL, THREAD] = [0, 1, 3];
const SHORTEST_VIEW = 1000;

const runs = [...document.querySelectorAll("script.run")].map((data) => JSON.parse(data.textContent));
const end = Math.max(...runs.map((run) => run.summary.wall * 1e9));
const view = { from: 0, length: end };
const painters = new Map();
const visible = new Set();
const tip = document.getElementById("tip");
const sameScale = document.getElementById("same-scale");

function add(parent, tag, text = "", className = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  child.className = className;
  return child;
}

function duration(time, step = time / 100) {
  const [unit, size] = time >= 1e9 ? ["s", 1e9] : time >= 1e6 ? ["ms", 1e6] : ["µs", 1e3];
  const digits = Math.min(9, Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9)));
  return time === 0 ? "0" : `${(time / size).toFixed(digits)} ${unit}`;
}

// The index of the last of the sorted times that is at most time, or -1.
function indexAt(times, time) {
  let low = 0, high = times.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (times[middle] <= time) low = middle + 1; else high = middle;
  }
  return low - 1;
}

// An Integral sums a step function, whose value from times[i] on is level(i).
class Integral {
  constructor(times, level) {
    Object.assign(this, { times, level, sums: new Float64Array(times.length) });
    for (let i = 1; i < times.length; i++) this.sums[i] = this.sums[i - 1] + level(i - 1) * (times[i] - times[i - 1]);
  }

  upTo(time, i = indexAt(this.times, time)) {
    return i < 0 ? 0 : this.sums[i] + this.level(i) * (time - this.times[i]);
  }
}

class Lane {
  constructor(run, { name, start, spans }) {
    const count = spans.length / 2;
    Object.assign(this, { run, name, spans, times: new Float64Array(count + 1), states: new Int8Array(count + 1).fill(-1) });
    this.times[0] = start;
    for (let i = 0; i < count; i++) {
      this.times[i + 1] = this.times[i] + spans[2 * i];
      this.states[i] = run.activities[spans[2 * i + 1]].state ?? RUNNING;
    }
    this.integrals = COLORS.map((_, state) => this.states.includes(state) && new Integral(this.times, (i) => +(this.states[i] === state)));
  }

  // A column that holds several states shows the share of each, running at the bottom.
  paint(pen, width, height, view) {
    const step = view.length / width, filled = new Float32Array(width);
    const indexes = Int32Array.from({ length: width + 1 }, (_, x) => indexAt(this.times, view.from + x * step));
    this.integrals.forEach((integral, state) => {
      if (!integral) return;
      pen.fillStyle = COLORS[state];
      paintColumns(pen, width, height, filled, (x) => integral.upTo(view.from + x * step, indexes[x]) / step);
    });
  }

  explain(time, step) {
    const i = indexAt(this.times, time);
    if (i < 0 || this.states[i] < 0) return [];
    const { state = RUNNING, merged, at, source, call, on, holder } = this.run.activities[this.spans[2 * i + 1]];
    const others = indexAt(this.times, time + step) - i;
    const relation = state === THREAD ? "for the end of" : state === GIL ? "handed over by" : "held by";
    return [
      ["b", `${this.name}: ${this.run.states[state]} for ${duration(this.spans[2 * i])}`],
      merged && ["span", "the sum of several short spans"],
      on && ["span", on],
      holder && ["span", `${relation} ${holder}`],
      at && ["span", `${state === RUNNING ? "from" : "at"} ${at}${call ? `, in ${call}` : ""}`],
      source && ["code", source],
      others > 1 && ["i", `${others} spans share this pixel; zoom in to see them`],
    ];
  }
}

// Adds the differences of area(x) on top of what filled says that the columns hold, one rectangle for each level stretch.
function paintColumns(pen, width, height, filled, area) {
  let start = 0, bottom = 0, share = 0, before = area(0);
  for (let x = 0; x <= width; x++) {
    const after = x < width ? area(x + 1) : before, next = Math.round((after - before) * 256) / 256;
    if (x === width || next !== share || filled[x] !== bottom) {
      if (share > 0) pen.fillRect(start, height * (1 - bottom - share), x - start, height * share);
      [start, bottom, share] = [x, filled[x], next];
    }
    filled[x] += next;
    before = after;
  }
}

// The sorted times at which the lanes' spans of a state begin (edge 0) or end (edge 1).
function edges(lanes, state, edge) {
  const found = [];
  for (const lane of lanes) lane.states.forEach((s, i) => s === state && found.push(lane.times[i + edge]));
  return Float64Array.from(found).sort();
}

function coresRow(lanes, cores) {
  const starts = edges(lanes, RUNNING, 0), ends = edges(lanes, RUNNING, 1);
  const times = new Float64Array(2 * starts.length), counts = new Int32Array(times.length);
  for (let i = 0, s = 0, e = 0; i < times.length; i++) {
    times[i] = s < starts.length && starts[s] <= ends[e] ? starts[s++] : ends[e++];
    counts[i] = Math.min(s - e, cores);
  }
  const used = new Integral(times, (i) => counts[i]);
  return {
    paint(pen, width, height, view) {
      const step = view.length / width;
      pen.fillStyle = "#0072b2";
      paintColumns(pen, width, height, new Float32Array(width), (x) => used.upTo(view.from + x * step) / step / cores);
    },
    explain: (time, step) => [["b", `${((used.upTo(time + step) - used.upTo(time)) / step).toFixed(1)} of ${cores} cores run Python threads`]],
  };
}

// A row of instants. label(i) names the one at times[i].
function eventsRow(times, color, label) {
  const reach = 3;
  return {
    paint(pen, width, height, view) {
      const step = view.length / width;
      pen.fillStyle = color;
      for (let x = 0, before = indexAt(times, view.from); x < width; x++) {
        const after = indexAt(times, view.from + (x + 1) * step);
        if (after > before) pen.fillRect(Math.min(x, width - 2), 0, 2, height);
        before = after;
      }
    },
    explain(time, step) {
      const last = indexAt(times, time + reach * step), count = last - indexAt(times, time - reach * step);
      return count ? [["b", `${label(last)} at ${duration(times[last], step)}`], count > 1 && ["i", `and ${count - 1} more nearby`]] : [];
    },
  };
}

const axisRow = {
  paint(pen, width, height, view, scale) {
    const rough = view.length * 110 * scale / width, power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.7);
    pen.fillStyle = getComputedStyle(document.body).color;
    pen.font = `${11 * scale}px system-ui, sans-serif`;
    for (let time = Math.ceil(view.from / step) * step; time < view.from + view.length; time += step) {
      const x = Math.round((time - view.from) * width / view.length), label = duration(time, step);
      pen.fillRect(x, height / 3, 1, height);
      if (x + 4 * scale + pen.measureText(label).width < width) pen.fillText(label, x + 4 * scale, height * 0.75);
    }
  },
  explain: () => [],
};

// The view of a canvas's own run, which fills the width unless all runs have the same scale.
function viewOf(canvas) {
  const share = sameScale.checked ? 1 : canvas.closest("section").dataset.end / end;
  return { from: view.from * share, length: view.length * share };
}

function paint(canvas) {
  const scale = devicePixelRatio, width = Math.round(canvas.clientWidth * scale), height = Math.round(canvas.clientHeight * scale);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, width, height);
  painters.get(canvas).paint(pen, width, height, viewOf(canvas), scale);
}

function paintAll() {
  visible.forEach(paint);
  const step = view.length / 100;
  document.getElementById("range").value = !sameScale.checked ? "" : `${duration(view.from, step)} to ${duration(view.from + view.length, step)}`;
  document.body.dataset.painted = visible.size;
}

let frame = 0;
function show(from, length) {
  view.length = Math.min(end, Math.max(SHORTEST_VIEW, length));
  view.from = Math.max(0, Math.min(end - view.length, from));
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(paintAll);
}

// Keeps the time at a fraction of the width where it is.
function zoom(factor, fraction = 0.5) {
  const length = Math.min(end, Math.max(SHORTEST_VIEW, view.length * factor));
  show(view.from + (view.length - length) * fraction, length);
}

const pan = (fraction) => show(view.from + view.length * fraction, view.length);

const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) visible[isIntersecting ? "add" : "delete"](target);
  pan(0);
}, { rootMargin: "200px" });

function addRow(section, title, painter, className) {
  const row = add(section, "div", "", `row ${className}`);
  add(row, "span", title).title = title;
  const canvas = add(row, "canvas");
  Object.assign(canvas, { width: 0, height: 0 });
  painters.set(canvas, painter);
  watcher.observe(canvas);
}

function addLocks(section, locks) {
  if (!locks.length) return;
  add(section, "h3", "Most contended locks");
  const table = add(section, "table"), head = add(table, "tr");
  for (const title of ["lock", "waited", "waits", "mostly at", "mostly held by"]) add(head, "th", title);
  for (const lock of locks) {
    const row = add(table, "tr");
    add(add(row, "td", lock.name), "code", lock.source);
    for (const text of [duration(lock.waited * 1e9), lock.waits.toLocaleString("en"), lock.at, lock.holder]) add(row, "td", text);
  }
}

function addRun(run) {
  const { policy, limit, wall, cpu, cores, switches, totals, dropped, locks } = run.summary;
  const section = add(document.querySelector("main"), "section"), lanes = run.lanes.map((lane) => new Lane(run, lane));
  const gil = switches ? `, ${duration(totals[run.states[GIL]] * 1e9)} waiting for the GIL, ${switches.toLocaleString("en")} switches` : "";
  section.dataset.end = wall * 1e9;
  add(section, "h2", `-X ${policy}`);
  add(section, "p", limit, "limit");
  add(section, "p", `${duration(wall * 1e9)} wall, ${duration(cpu * 1e9)} CPU, ${(cpu / wall).toFixed(2)} cores used${gil}`, "figures");
  if (dropped.length) add(section, "p", `Detail was dropped to bound memory; the totals are exact. ${dropped.join(" ")}`, "dropped");
  addRow(section, "", axisRow, "axis");
  addRow(section, `cores (of ${cores})`, coresRow(lanes, cores), "cores");
  for (const lane of lanes) addRow(section, lane.name, lane, "lane");
  if (switches) addRow(section, "GIL hand-overs", eventsRow(edges(lanes, GIL, 1), COLORS[GIL], () => "GIL hand-over"), "events");
  for (const [title, color] of [["signal", "#e69f00"], ["collection", COLORS.at(-1)]]) {
    const marks = run.marks.filter((mark) => mark.text.startsWith(title));
    if (marks.length) addRow(section, `${title}s`, eventsRow(marks.map((mark) => mark.at), color, (i) => marks[i].text), "events");
  }
  addLocks(section, locks);
}

function showTip(event) {
  const { target, offsetX, clientX, clientY } = event;
  tip.hidden = true;
  if (!painters.has(target)) return;
  const { from, length } = viewOf(target), step = length / target.clientWidth;
  const lines = painters.get(target).explain(from + offsetX * step, step).filter(Boolean);
  tip.hidden = !lines.length;
  tip.replaceChildren();
  for (const [tag, text] of lines) add(tip, tag, text);
  tip.style.left = "0";
  tip.style.left = `${Math.max(0, Math.min(clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${clientY + 18 + tip.offsetHeight < innerHeight ? clientY + 18 : clientY - 10 - tip.offsetHeight}px`;
}

let draggedFrom = null;
addEventListener("pointerdown", ({ target, pointerId, clientX }) => {
  if (!painters.has(target)) return;
  target.setPointerCapture(pointerId);
  draggedFrom = clientX;
  tip.hidden = true;
});
addEventListener("lostpointercapture", () => draggedFrom = null);
addEventListener("pointermove", (event) => {
  if (draggedFrom === null) return showTip(event);
  pan((draggedFrom - event.clientX) / event.target.clientWidth);
  draggedFrom = event.clientX;
});
addEventListener("wheel", (event) => {
  if (!painters.has(event.target)) return;
  event.preventDefault();
  tip.hidden = true;
  pan(event.deltaX / event.target.clientWidth);
  zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.1 : 0.003)), event.offsetX / event.target.clientWidth);
}, { passive: false });
addEventListener("resize", () => pan(0));

const commands = { "+": () => zoom(0.5), "=": () => zoom(0.5), "-": () => zoom(2), 0: () => show(0, end), ArrowLeft: () => pan(-0.2), ArrowRight: () => pan(0.2) };
addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || event.altKey || commands[event.key]?.());
for (const [id, key] of [["zoom-in", "+"], ["zoom-out", "-"], ["zoom-all", "0"]]) document.getElementById(id).onclick = commands[key];

document.title = `${runs[0].summary.command}: Gorgon timeline`;
document.querySelector("h1").textContent = runs[0].summary.command;
document.querySelector("main").classList.toggle("several", runs.length > 1);
sameScale.parentElement.hidden = runs.length === 1;
sameScale.checked = runs.every((run) => run.summary.wall * 1e9 > end / 6);
sameScale.onchange = () => pan(0);
runs[0].states.forEach((name, state) => {
  const item = add(document.getElementById("legend"), "li");
  add(item, "i").style.background = COLORS[state];
  item.append(name);
});
runs.forEach(addRun);
