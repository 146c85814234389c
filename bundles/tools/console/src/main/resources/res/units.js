// Figures as people read them: three digits and a unit.

function scaled(units) {
  return value => {
    if (!Number.isFinite(value)) return '–';
    let step = 0;
    for (; Math.abs(value) >= 999.5 && step < units.length - 1; step++) value /= 1000;
    return Number(value.toPrecision(3)) + units[step];
  };
}

export const perSecond = scaled(['/s', ' k/s', ' M/s', ' G/s']);
export const bytesPerSecond = scaled([' B/s', ' kB/s', ' MB/s', ' GB/s', ' TB/s']);
export const duration = scaled([' ns', ' µs', ' ms', ' s']);

/** A cell of a hook's table, whose column's name says what it holds. */
export function cell(column, value) {
  if (typeof value === 'string') return value;
  if (column.endsWith('_ns')) return duration(value);
  if (column === 'bytes_per_second') return bytesPerSecond(value);
  if (column === 'per_second') return perSecond(value);
  return Number.isFinite(value) ? value.toLocaleString('en', {maximumFractionDigits: 1}) : '–';
}
