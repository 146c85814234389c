// Draws each endpoint's stack from the program down to the wire, and the hooks that are asked for.

import {byId, html, offer, show} from './dom.js';

const ROLES = {hook: 'hook', utility: 'layer'};

export const roleOf = part => ROLES[part.kind] ?? 'provider';

export const shortName = part => part.name.replace(/^ofi_hook_/, '');

/** A button whose command page.js runs, after asking the question if there is one. */
export const action = (label, title, words, question) =>
  html('button', {
    type: 'button', class: 'small', title, 'aria-label': title,
    'data-words': JSON.stringify(words), 'data-question': question,
  }, label);

function partOf(endpoint, part) {
  const name = shortName(part);
  const isHook = part.kind === 'hook';
  return html('li', {class: roleOf(part), title: `${part.name} ${part.version}`},
    html('b', {}, name),
    html('small', {}, isHook ? 'hook' : part.version),
    isHook && action('×', `Take ${name} off endpoint ${endpoint.number}`, ['hook', 'remove', `${name}@${endpoint.number}`]));
}

function cardOf(endpoint) {
  const type = endpoint.role === 'endpoint' ? endpoint.type : endpoint.role;
  return html('div', {class: 'endpoint'},
    html('p', {}, html('b', {}, `Endpoint ${endpoint.number}`), ' ', html('span', {class: 'quiet'}, type.replaceAll('_', ' '))),
    html('code', {}, endpoint.address),
    endpoint.faults.map(fault => html('p', {class: 'bad'}, `Detached: ${fault}`)),
    html('ol', {class: 'stack'}, endpoint.stack.map(part => partOf(endpoint, part))));
}

/** A rule is spelled as in FI_HOOK, where ^ makes an exception. */
function ruleOf(rule) {
  const excepts = rule.startsWith('^');
  const spelled = rule.slice(excepts ? 1 : 0);
  const [name, where] = spelled.split(/@(.*)/s);
  const place = where === undefined ? 'all endpoints' : /^\d+$/.test(where) ? `endpoint ${where}` : where;
  const text = `${name} ${excepts ? 'not on' : 'on'} ${place}`;
  return html('li', {class: 'hook'}, html('span', {}, text),
    action('×', `Undo: ${text}`, ['hook', excepts ? 'add' : 'remove', spelled]));
}

export function drawStacks({endpoints, providers, hooks}) {
  show(byId('endpoints'), endpoints.length ? endpoints.map(cardOf) : html('p', {class: 'quiet'}, 'No endpoint is open.'));
  show(byId('hooks'), hooks.map(ruleOf));

  const usable = providers.filter(each => !each.hidden_because);
  offer(byId('hook'), usable.filter(each => each.kind === 'hook').map(each => [shortName(each), shortName(each)]));
  offer(byId('target'), [
    ['', 'all endpoints'],
    ...usable.filter(each => each.kind !== 'hook').map(each => [`@${each.name}`, each.name]),
    ...endpoints.filter(each => each.role !== 'passive_endpoint').map(each => [`@${each.number}`, `endpoint ${each.number}`]),
  ]);
}
