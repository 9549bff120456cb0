// Pointing at a cell of the trace marks the cells that it was computed from, and says how.
"use strict";
(() => {
  const { positions, rows } = JSON.parse(document.getElementById("sources").textContent);
  const table = document.querySelector("#trace .grid");
  const inspector = document.getElementById("inspector");
  const hint = inspector.firstChild;
  const lines = table.tBodies[0].rows;
  const columnOf = new Map(positions.map((position, column) => [position, column]));
  const SVG = "http://www.w3.org/2000/svg";
  const MOST_LISTED = 6;
  const wires = table.parentNode.appendChild(document.createElementNS(SVG, "svg"));
  wires.id = "wires";
  table.tabIndex = 0;
  let held = null;

  const cellAt = (row, position) => (columnOf.has(position) && lines[row]?.cells[columnOf.get(position) + 1]) || null;
  const isValue = (cell) => cell?.tagName === "TD" && !cell.matches(".note, .blank");

  function element(tag, text, className = "") {
    return Object.assign(document.createElement(tag), { textContent: text, className });
  }

  function light(cell, className) {
    cell.classList.add(className);
    cell.parentNode.cells[0].classList.add("lit");
    table.tHead.rows[0].cells[cell.cellIndex].classList.add("lit");
  }

  function wire(from, to) {
    const origin = wires.getBoundingClientRect();
    const [a, b] = [from, to].map((cell) => cell.getBoundingClientRect());
    const [x1, y1] = [a.left + a.width / 2 - origin.left, a.bottom - origin.top];
    const [x2, y2] = [b.left + b.width / 2 - origin.left, b.top - origin.top];
    const sway = x1 === x2 ? Math.min(y2 - y1, 26) : 0; // round the cells in between
    const bend = Math.max((y2 - y1) / 2, x1 === x2 ? 0 : 10);
    const path = wires.appendChild(document.createElementNS(SVG, "path"));
    path.setAttribute("d", `M${x1},${y1}C${x1 - sway},${y1 + bend} ${x2 - sway},${y2 - bend} ${x2},${y2}`);
  }

  // The positions that the head would have preferred to j, had the score held there.
  function passedOver([tie, mask], i, j) {
    const allowed = { "j<i": (k) => k < i, "j>i": (k) => k > i, "j<=i": (k) => k <= i, "j>=i": (k) => k >= i, 1: () => true }[mask];
    const preferred = (k) => j === undefined || (tie === "leftmost" ? k < j : k > j);
    return positions.filter((k) => k !== null && allowed(k) && preferred(k));
  }

  function listReads(list, cell, part, reads, i, attended) {
    if (reads.length) list.append(element("span", part, "part"));
    for (const { name, row, at } of reads) {
      (at === "i" ? [i] : attended).forEach((position, rank, all) => {
        const source = cellAt(row, position);
        if (source && !source.classList.contains("source")) wire(source, cell);
        if (source) light(source, "source");
        const text = `${name}(${position}) ${source ? "= " + source.textContent : "is not shown"}`;
        if (rank < MOST_LISTED) list.append(element("code", text, "read"));
        if (rank === MOST_LISTED) list.append(element("span", `and ${all.length - rank} more`, "part"));
      });
    }
    if (list.lastChild?.textContent === part) list.lastChild.remove();
  }

  function explain(cell) {
    const column = cell.cellIndex - 1;
    const [i, line] = [positions[column], rows[cell.parentNode.sectionRowIndex]];
    const sentence = element("p", "");
    sentence.append(element("b", `${cell.parentNode.cells[0].textContent}(${i}) = ${cell.textContent}`));
    if (!line) {
      sentence.append(" is an input: it comes from this position alone.");
      return [sentence];
    }
    const [definition, list] = [element("p", ""), element("p", "")];
    definition.innerHTML = line.equation; // escaped when the page was written
    definition.append(element("span", line.comment, "comment"));
    const given = line.attended?.[column] ?? [];
    const attended = Array.isArray(given) ? given : Array.from(given, (_, k) => given.start + k);
    if (line.attended) listReads(list, cell, "score", line.score, i, attended);
    if (!line.attended) {
      sentence.append(" is computed from this position alone.");
      listReads(list, cell, "reads", line.value, i, []);
    } else if (attended.length) {
      const listed = attended.slice(0, 12).join(", ") + (attended.length > 12 ? ", …" : "");
      sentence.append(` attends to j = ${listed}, ${line.choice}.`);
      listReads(list, cell, "value", line.value, i, attended);
    } else {
      sentence.append(` is the default, since ${line.failure}.`);
      listReads(list, cell, "default", line.default, i, []);
    }
    for (const j of attended) table.tHead.rows[0].cells[columnOf.get(j) + 1]?.classList.add("lit");
    const passed = line.rule ? passedOver(line.rule, i, attended[0]) : [];
    const tried = passed.flatMap((k) => line.score.filter(({ at }) => at === "j").map(({ row }) => cellAt(row, k)));
    for (const other of tried) if (other && !other.matches(".source")) other.classList.add("passed");
    if (tried.some(Boolean)) sentence.append(" The score failed at the cells outlined in grey.");
    if (line.cut) list.append(element("span", "and more", "part"));
    return [definition, sentence, list];
  }

  function show(cell) {
    for (const marked of table.querySelectorAll(".chosen, .source, .passed, .lit")) {
      marked.classList.remove("chosen", "source", "passed", "lit");
    }
    wires.replaceChildren();
    table.classList.toggle("pointing", Boolean(cell));
    if (cell) light(cell, "chosen");
    inspector.replaceChildren(...(cell ? explain(cell) : [hint]));
  }

  function neighbour(cell, [down, right]) {
    let [row, column] = [cell.parentNode.sectionRowIndex, cell.cellIndex];
    for (let step = 0; step < 2; step++) { // the second step crosses a gap
      [row, column] = [row + down, column + right];
      if (isValue(lines[row]?.cells[column])) return lines[row].cells[column];
    }
    return cell;
  }

  table.addEventListener("mouseover", ({ target }) => !held && isValue(target) && show(target));
  table.addEventListener("mouseleave", () => show(held));
  table.addEventListener("click", ({ target }) => {
    held = isValue(target) && target !== held ? target : null;
    show(isValue(target) ? target : null);
  });
  table.addEventListener("keydown", (event) => {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!move && event.key !== "Escape") return;
    event.preventDefault();
    held = !move ? null : held ? neighbour(held, move) : table.querySelector("tbody td");
    held?.scrollIntoView({ block: "nearest", inline: "nearest" });
    show(held);
  });
})();
