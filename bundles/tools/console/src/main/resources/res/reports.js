// Shows one table of what the hooks have gathered, and all their notes.

import {byId, html, offer, show} from './dom.js';
import {cell} from './units.js';

const MOST_ROWS = 200;

function tableOf(rows) {
  const columns = Object.keys(rows[0]);
  const style = column => ({class: typeof rows[0][column] === 'string' ? 'state' : 'number'});
  return [
    html('table', {},
      html('tr', {}, columns.map(column => html('th', style(column), column.replace(/_ns$/, '').replaceAll('_', ' ')))),
      rows.slice(0, MOST_ROWS).map(row =>
        html('tr', {}, columns.map(column => html('td', style(column), cell(column, row[column])))))),
    rows.length > MOST_ROWS && html('p', {class: 'quiet'}, `weft ctl stats prints all ${rows.length} rows.`),
  ];
}

export function drawReports(reports) {
  const tables = new Map(Object.entries(reports).flatMap(([hook, report]) =>
    Object.entries(report.tables).map(([name, rows]) => [`${hook} ${name}`, rows])));
  const notes = Object.entries(reports).flatMap(([hook, report]) => report.notes.map(note => `${hook}: ${note}`));
  const choice = byId('report');
  offer(choice, [...tables.keys()].map(name => [name, name]));
  choice.hidden = tables.size === 0;
  const rows = tables.get(choice.value) ?? [];
  show(byId('reports'),
    rows.length > 0 && tableOf(rows),
    notes.map(note => html('pre', {}, note)),
    rows.length + notes.length === 0 && html('p', {class: 'quiet'}, 'Nothing has been gathered here.'));
}
