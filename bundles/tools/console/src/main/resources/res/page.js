// Keeps the page current, and runs the commands that the user gives.

import {byId, html, show} from './dom.js';
import {list, run} from './server.js';
import {Watch} from './watch.js';

const PERIOD_MILLIS = 1000;
const OUTCOME_MILLIS = 6000;

let processes = [];
let watch;
let fading;

const pause = millis => new Promise(resolve => setTimeout(resolve, millis));

function drawProcesses() {
  show(byId('processes'), processes.map(each =>
    html('a', {href: `#${each.process}`, title: each.command ?? each.error, 'aria-current': each.process === watch?.process && 'page'},
      html('b', {}, each.process), html('span', {}, each.command ?? each.error))));
}

/** The page never turns to another process by itself, or a click could land on the wrong one. */
async function followProcesses() {
  for (;; await pause(2 * PERIOD_MILLIS)) {
    const answer = await list();
    processes = answer.done ? answer.data : [];
    if (!watch && processes.length) location.replace(`#${processes[0].process}`);
    if (!watch) show(byId('trouble'), processes.length ? [] : answer.text);
    drawProcesses();
  }
}

async function refresh(watched) {
  await watched.fetch();
  if (watched === watch) watched.draw();
}

async function followChosen() {
  const id = location.hash.slice(1);
  const watched = watch = /^(this|[\d.]+)$/.test(id) ? new Watch(id) : undefined;
  byId('process').hidden = true;
  drawProcesses();
  while (watched && watched === watch) await Promise.all([refresh(watched), pause(PERIOD_MILLIS)]);
}

function tell(text, style) {
  clearTimeout(fading);
  byId('outcome').className = style;
  show(byId('outcome'), text ? [text] : []);
  if (style === 'good') fading = setTimeout(() => tell('', ''), OUTCOME_MILLIS);
}

async function act(words) {
  const watched = watch;
  tell(`${words.join(' ')} …`, 'quiet');
  const answer = await run(watched.process, words);
  tell(answer.text, answer.done ? 'good' : 'bad');
  await refresh(watched);
}

function onSubmit(form, words) {
  byId(form).addEventListener('submit', event => {
    event.preventDefault();
    act(words());
  });
}

onSubmit('attach', () => ['hook', 'add', byId('hook').value + byId('target').value]);
onSubmit('install', () => ['install', byId('bundle').value.trim()]);
byId('process').addEventListener('click', ({target: {dataset: {words, question}}}) => {
  if (words && (!question || confirm(question))) act(JSON.parse(words));
});
byId('outcome').addEventListener('click', () => tell('', ''));
byId('process').addEventListener('change', () => watch?.draw());
addEventListener('resize', () => watch?.draw());
addEventListener('hashchange', followChosen);

followChosen();
followProcesses();
