// The rows of a column: a listing's lines, with the removed lines and the notes among
// them. Every row has the same height, so that only those in view need to exist.

const NOTE_WIDTH = 54, ROLES = ['use', 'def', 'livein'];

function html(tag, className, ...children) {
  const e = document.createElement(tag);
  e.className = className;
  e.append(...children);
  return e;
}

const counted = (n, noun) => `${n} ${noun}${n === 1 ? '' : 's'}`;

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
  return pieces.map((text, i) => ({kind: `note ${tone}`, text: (i ? '    ' : '  ') + text, note: i ? undefined : note}));
}

// buildRows returns the rows, and the row of each line. before is absent if nothing changed.
function buildRows(stage, listing, before, {showHeader, showRemoved}) {
  const rows = [], rowOf = [], header = listing.header ?? [];
  const notes = Map.groupBy(stage.notes ?? [], n => n.removed ? `old ${n.line}` : n.line);
  const addNotes = key => notes.get(key)?.forEach(n => rows.push(...noteRows(n.severity, noteText(n), n)));
  const {kind, lines} = stage.verdict ?? {};
  if (kind === 'differs') rows.push(...noteRows(kind, lines.join('\n')));
  addNotes(-1);
  const {added, removed} = tally(before && listing.headerEdits);
  rows.push({kind: 'toggle', text: `${showHeader ? '▾' : '▸'} header, ${counted(header.length, 'line')}` + (added + removed ? `, +${added} −${removed}` : '')});
  if (showHeader) {
    merge(header.length, before && listing.headerEdits, (change, now, old) => {
      if (change !== 'removed') rows.push({kind: `header ${change}`, text: header[now]});
      else if (showRemoved) rows.push({kind: 'header removed', text: before.header[old]});
    });
  }
  const labels = new Map(listing.blocks?.map(b => [b.line, b.name]));
  merge(listing.lines?.length ?? 0, before && listing.edits, (change, now, old) => {
    if (change !== 'removed') {
      rowOf[now] = rows.length;
      rows.push({kind: change, text: listing.lines[now], marks: listing.marks[now], line: now, block: labels.get(now)});
      addNotes(now);
    } else if (showRemoved || notes.has(`old ${old}`)) {
      rows.push({kind: change, text: before.lines[old], marks: before.marks[old]});
    }
    addNotes(`old ${old}`);
  });
  rowOf.push(rows.length);
  return {rows, rowOf};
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
  for (let i = 0; i < row.marks.length; i += 3) {
    const [offset, id, role] = row.marks.slice(i, i + 3), {name, units} = registers[id];
    plain(row.text.slice(at, offset));
    const span = e.appendChild(html('span', `reg ${ROLES[role]}`, name));
    span.dataset.register = id;
    span.classList.toggle('physical', !!units);
    span.classList.toggle('lit', selection.lit.has(id));
    span.classList.toggle('overlap', selection.lit.has(id) && id !== selection.register);
    at = offset + name.length;
  }
  plain(row.text.slice(at));
  return e;
}

// litRoles returns what a line does with the lit registers.
function litRoles(marks = [], lit) {
  return marks.filter((_, i) => i % 3 === 2 && lit.has(marks[i - 1])).map(role => ROLES[role]);
}
