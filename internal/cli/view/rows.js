// The rows of a column: a listing's lines, with the removed lines and the notes among
// them. Every row has the same height, so that only those in view need to exist.

const ROLES = ['use', 'def', 'livein'];
const isNarrow = innerWidth <= 700, NOTE_WIDTH = isNarrow ? 38 : 54;

function html(tag, className, ...children) {
  const e = document.createElement(tag);
  e.className = className;
  e.append(...children);
  return e;
}

const byID = id => document.getElementById(id);
const counted = (n, noun) => `${n} ${noun}${n === 1 ? '' : 's'}`;
const wrapped = (index, length) => (index % length + length) % length;

function tally(edits = []) {
  return edits.reduce((sum, [a, b, c, d]) => ({removed: sum.removed + b - a, added: sum.added + d - c}), {added: 0, removed: 0});
}

// merge visits the lines of both texts in the order of a diff.
function merge(length, edits, visit) {
  let now = 0, old = 0;
  for (const [a, b, c, d] of [...edits ?? [], [0, 0, length, length]]) {
    while (now < c) visit('', now++, old++);
    for (old = a; old < b; old++) visit('removed', undefined, old);
    while (now < d) visit('added', now++);
  }
}

function noteText(note) {
  return [`${note.severity}: ${note.message}`, note.fix, note.source && `${note.where}: ${note.source}`].filter(Boolean).join('\n');
}

function noteRows(tone, text, note) {
  const pieces = text.match(new RegExp(`\\S.{0,${NOTE_WIDTH - 1}}(?=\\s|$)|\\S+`, 'gu'));
  const rows = pieces.map((text, i) => ({kind: `note ${tone}`, text: (i ? '    ' : '  ') + text, note: i ? undefined : note}));
  return note?.column ? [{kind: `note ${tone}`, text: '^'.padStart(note.column)}, ...rows] : rows;
}

// buildRows returns all the rows of a stage. before is absent if nothing changed. A row has
// a kind and a text, and may have: its line in the listing, the marks and holds of that, the
// block or the note that it starts, and the switches that it needs in order to be shown.
function buildRows(stage, listing, before) {
  const rows = [], header = listing.header ?? [];
  const notes = Map.groupBy(stage.notes ?? [], n => n.removed ? `old ${n.line}` : n.line);
  const addNotes = key => notes.get(key)?.forEach(n => rows.push(...noteRows(n.severity, noteText(n), n)));
  const {kind, lines} = stage.verdict ?? {};
  if (kind === 'differs') rows.push(...noteRows(kind, lines.join('\n')));
  addNotes(-1);
  const {added, removed} = tally(before && listing.headerEdits);
  if (header.length) rows.push({kind: 'toggle', text: `header, ${counted(header.length, 'line')}` + (added + removed ? `, +${added} −${removed}` : '')});
  merge(header.length, before && listing.headerEdits, (change, now, old) => {
    rows.push({kind: `header ${change}`, text: header[now] ?? before.header[old], needsHeader: true, needsRemoved: change === 'removed'});
  });
  const labels = new Map(listing.blocks?.map(b => [b.line, b.name]));
  merge(listing.lines?.length ?? 0, before && listing.edits, (change, now, old) => {
    if (change !== 'removed') {
      rows.push({kind: change, text: listing.lines[now], marks: listing.marks?.[now], holds: listing.holds?.[now], line: now, block: labels.get(now)});
      addNotes(now);
    } else {
      rows.push({kind: change, text: before.lines[old], marks: before.marks[old], needsRemoved: !notes.has(`old ${old}`)});
    }
    addNotes(`old ${old}`);
  });
  return rows;
}

// mentions returns the registers in a row, each with the virtual registers that went to it.
function mentions({marks = [], holds = []}) {
  return Array.from({length: marks.length / 3}, (_, i) => {
    const [offset, id, role] = marks.slice(3 * i, 3 * i + 3);
    return {offset, id, role: ROLES[role], holds: holds.filter((_, j) => j % 2 && holds[j - 1] === offset)};
  });
}

function drawRow(row, registers, selection) {
  const e = html('div', `row ${row.kind}`);
  if (!row.marks || row.text[0] !== ' ') {
    if (row.block) e.classList.add('label'), e.dataset.block = row.block;
    e.append(row.text);
    return e;
  }
  let wantsOpcode = !/^ +(successors|liveins):/.test(row.text), at = 0;
  if (!wantsOpcode) e.classList.add('aside');
  const plain = text => text.split(/("[^"]*"| :: .*|%bb\.\d+|\b(?:implicit-def|implicit|killed|dead|renamable|undef)\b|(?<= )[A-Za-z]\w*[A-Z]\w*)/).forEach((piece, i) => {
    if (i % 2 === 0 || piece[0] === '"') return e.append(piece);
    if (piece[0] === '%') return e.appendChild(html('span', 'target', piece)).dataset.block = piece.slice(1);
    if (!/^\w*[A-Z]/.test(piece)) return e.append(html('span', 'minor', piece));
    e.append(wantsOpcode ? html('span', 'opcode', piece) : piece);
    wantsOpcode = false;
  });
  for (const mention of mentions(row)) {
    const {offset, id, role, holds} = mention, {name, units} = registers[id];
    plain(row.text.slice(at, offset));
    const span = e.appendChild(html('span', `reg ${role}`, name));
    span.dataset.register = id;
    span.classList.toggle('physical', !!units);
    span.classList.toggle('lit', selection.lights(mention));
    span.classList.toggle('place', selection.wentTo(mention));
    span.classList.toggle('overlap', !!units && selection.lit.has(id) && id !== selection.register);
    if (holds.length) span.title = `holds ${holds.map(id => registers[id].name).join(', ')}`;
    at = offset + name.length;
  }
  plain(row.text.slice(at));
  return e;
}

// markText wraps the characters of e from one offset to another, and returns the wrappers.
function markText(e, from, to) {
  const walker = document.createTreeWalker(e, NodeFilter.SHOW_TEXT), ranges = [];
  for (let at = 0, node; at < to && (node = walker.nextNode()); at += node.length) {
    const range = new Range();
    range.setStart(node, Math.min(Math.max(from - at, 0), node.length));
    range.setEnd(node, Math.min(to - at, node.length));
    if (!range.collapsed) ranges.push(range);
  }
  return ranges.map(range => {
    const mark = html('mark', '');
    range.surroundContents(mark);
    return mark;
  });
}
