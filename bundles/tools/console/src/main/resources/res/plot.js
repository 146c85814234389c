// Draws lines over the last minute.

import {html, show, svg} from './dom.js';

export const SPAN_MILLIS = 60_000;

const HEIGHT = 150;
const MARGIN = {left: 62, right: 6, top: 8, bottom: 20};

/** A scale has round ticks around the values, and says how far up a value lies, from 0 to 1. */
export function linear(values) {
  const greatest = Math.max(4, ...values);
  const power = 10 ** Math.floor(Math.log10(greatest / 4));
  const step = [1, 2, 5, 10].map(factor => factor * power).find(candidate => candidate * 4 >= greatest);
  const ticks = Array.from({length: Math.ceil(greatest / step) + 1}, (_, index) => index * step);
  return {ticks, height: value => value / ticks.at(-1)};
}

/** For latency, where one stall would flatten everything else. */
export function logarithmic(values) {
  const exponent = value => Math.log10(Math.max(1, value));
  const exponents = (values.length ? values : [1e3, 1e6]).map(exponent);
  const low = Math.floor(Math.min(...exponents));
  const decades = Math.max(1, Math.ceil(Math.max(...exponents)) - low);
  const ticks = Array.from({length: decades + 1}, (_, index) => 10 ** (low + index));
  return {ticks, height: value => (exponent(value) - low) / decades};
}

/** A missing figure breaks the line. Each piece starts with a dot, so that a lone one shows. */
function pathOf(points, x, y) {
  let drawing = false;
  return points.map(([time, value]) => {
    const continues = drawing;
    drawing = Number.isFinite(value);
    if (!drawing) return '';
    const place = `${x(time).toFixed(1)},${y(value).toFixed(1)}`;
    return continues ? `L${place}` : `M${place}h0`;
  }).join('');
}

/** Each line is {label, colour, dashed, points}, and each point [time, value]. */
export function plot(figure, lines, scale, format, now) {
  const width = figure.clientWidth;
  const values = lines.flatMap(line => line.points.map(([, value]) => value)).filter(Number.isFinite);
  const {ticks, height} = scale(values);
  const x = time => width - MARGIN.right - (now - time) / SPAN_MILLIS * (width - MARGIN.left - MARGIN.right);
  const y = value => HEIGHT - MARGIN.bottom - height(value) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const style = line => `colour${line.colour}${line.dashed ? ' dashed' : ''}`;

  show(figure,
    svg('svg', {width, height: HEIGHT, 'aria-hidden': true},
      ticks.map(tick => [
        svg('line', {x1: MARGIN.left, x2: width - MARGIN.right, y1: y(tick), y2: y(tick)}),
        svg('text', {x: MARGIN.left - 8, y: y(tick) + 4, 'text-anchor': 'end'}, tick ? format(tick) : '0')]),
      [[1, 'start'], [0.5, 'middle'], [0, 'end']].map(([age, anchor]) =>
        svg('text', {x: x(now - age * SPAN_MILLIS), y: HEIGHT - 4, 'text-anchor': anchor},
          age ? `−${age * SPAN_MILLIS / 1000} s` : 'now')),
      lines.map(line => svg('path', {class: style(line), d: pathOf(line.points, x, y)}))),
    html('ul', {class: 'legend'}, lines.map(line =>
      html('li', {}, html('i', {class: style(line)}), line.label, ' ', html('b', {}, format(line.points.at(-1)[1]))))));
}
