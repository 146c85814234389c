// Keeps the last minute of the perf hook's intervals, and plots them by operation.

import {byId, offer} from './dom.js';
import {linear, logarithmic, plot, SPAN_MILLIS} from './plot.js';
import {bytesPerSecond, duration, perSecond} from './units.js';

const COLOURS = ['send', 'receive', 'write', 'read', 'atomic'];
const LONGEST_STEP_MILLIS = 5000;

const sum = values => values.reduce((total, value) => total + value, 0);

/** Percentiles of several rows cannot be added up, so the worst stands for them. */
const worst = values => values.reduce((greatest, value) => Math.max(greatest, value), -Infinity);

export class Traffic {
  /** Each is {time, rows}, without rows where nothing was measured. */
  #samples = [];

  record(rows) {
    const time = performance.now();
    // A browser hardly runs a hidden tab, and a line across that time would be made up.
    if (time - this.#samples.at(-1)?.time > LONGEST_STEP_MILLIS) this.#samples.push({time});
    this.#samples = [...this.#samples.filter(sample => time - sample.time <= SPAN_MILLIS), {time, rows}];
  }

  draw(endpoints) {
    const choice = byId('plotted');
    offer(choice, [['', 'all endpoints'], ...endpoints.map(each => [each.number, `endpoint ${each.number}`])]);
    const isChosen = row => choice.value === '' || String(row.endpoint) === choice.value;
    const operations = [...new Set(this.#samples.flatMap(sample => sample.rows ?? []).filter(isChosen).map(row => row.operation))]
      .sort((one, other) => colourOf(one) - colourOf(other));

    const line = (operation, label, column, combine, dashed) => ({
      label, dashed, colour: colourOf(operation),
      points: this.#samples.map(({time, rows}) => [time, rows && combine(
        rows.filter(row => row.operation === operation && isChosen(row)).map(row => row[column]).filter(Number.isFinite))]),
    });
    const now = this.#samples.at(-1).time;
    plot(byId('rate'), operations.map(each => line(each, each, 'per_second', sum)), linear, perSecond, now);
    plot(byId('bandwidth'), operations.map(each => line(each, each, 'bytes_per_second', sum)), linear, bytesPerSecond, now);
    plot(byId('latency'), operations.flatMap(each => [
      line(each, `${each} p50`, 'p50_ns', worst),
      line(each, `${each} p99`, 'p99_ns', worst, true),
    ]), logarithmic, duration, now);
  }
}

function colourOf(operation) {
  return COLOURS.includes(operation) ? COLOURS.indexOf(operation) : COLOURS.length;
}
