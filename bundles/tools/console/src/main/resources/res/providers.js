// Lists what is installed, and why any of it cannot be used.

import {byId, html, show} from './dom.js';
import {action, roleOf, shortName} from './stacks.js';

function reasonsOf(provider, refusals) {
  return provider.hidden_because
    ? [provider.hidden_because]
    : refusals.filter(each => each.provider === provider.name).map(each => each.reason);
}

function removalOf(provider, all) {
  const hasTwin = all.some(each => each !== provider && each.name === provider.name);
  const name = hasTwin ? `${provider.name}:${provider.version}` : provider.name;
  const cuts = provider.endpoints > 0 && provider.kind !== 'hook';
  return action('Remove', `Remove ${name}`, ['uninstall', name],
    cuts ? `Remove ${name}? That ends the open endpoints on it: ${provider.endpoints}.` : undefined);
}

const reasonRow = reason => html('tr', {class: 'reason'}, html('td', {colspan: 6}, reason));

function rowsOf(provider, all, refusals) {
  const reasons = reasonsOf(provider, refusals);
  return [
    html('tr', {},
      html('td', {}, html('b', {}, shortName(provider))),
      html('td', {class: roleOf(provider)}, roleOf(provider)),
      html('td', {class: 'quiet'}, provider.version),
      html('td', {class: 'number'}, String(provider.endpoints)),
      reasons.length ? html('td', {class: 'bad'}, 'unavailable') : html('td', {class: 'good'}, 'available'),
      html('td', {class: 'number'}, provider.installed && removalOf(provider, all))),
    reasons.map(reasonRow),
  ];
}

export function drawProviders(providers, refusals) {
  // Those of a stack such as tcp;ofi_rxm, or of a name in FI_PROVIDER that nothing has.
  const others = refusals.filter(refusal =>
    !providers.some(each => each.name === refusal.provider || each.hidden_because === refusal.reason));
  show(byId('providers'), html('table', {},
    html('tr', {}, ['Name', 'Kind', 'Version'].map(title => html('th', {}, title)),
      html('th', {class: 'number'}, 'Endpoints'), html('th', {}, 'State'), html('th')),
    providers.map(each => rowsOf(each, providers, refusals)),
    others.map(each => [
      html('tr', {},
        html('td', {colspan: 4}, html('b', {}, each.provider)), html('td', {class: 'bad', colspan: 2}, 'unavailable')),
      reasonRow(each.reason)])));
}
