// Follows one process.

import {byId, show} from './dom.js';
import {drawProviders} from './providers.js';
import {drawReports} from './reports.js';
import {run} from './server.js';
import {drawStacks, shortName} from './stacks.js';
import {Traffic} from './traffic.js';

const REASONS_MILLIS = 30_000;

export class Watch {
  #traffic = new Traffic();
  #reasons;
  #status;
  #reports;
  #trouble;

  constructor(process) {
    this.process = process;
  }

  /** Draws nothing, since the user may have turned to another process by the time it is done. */
  async fetch() {
    const [status, stats] = await Promise.all([run(this.process, ['status']), run(this.process, ['stats'])]);
    this.#trouble = [status, stats].find(answer => !answer.done)?.text;
    if (this.#trouble) return;
    await this.#explain(status.data.providers);
    this.#status = status.data;
    this.#reports = stats.data.reports;
    this.#traffic.record(this.#isMeasured() ? this.#reports.perf?.tables.interval ?? [] : undefined);
  }

  draw() {
    show(byId('trouble'), this.#trouble);
    byId('process').hidden = Boolean(this.#trouble) || !this.#status;
    if (byId('process').hidden) return;
    byId('no-perf').hidden = this.#isMeasured();
    this.#traffic.draw(this.#status.endpoints);
    drawStacks(this.#status);
    drawProviders(this.#status.providers, this.#reasons.declined);
    drawReports(this.#reports);
  }

  #isMeasured() {
    return this.#status.endpoints.some(each => each.stack.some(part => part.kind === 'hook' && shortName(part) === 'perf'));
  }

  /** This costs the process a discovery, so it is done seldom, and when the providers change. */
  async #explain(providers) {
    const of = JSON.stringify(providers.map(each => [each.name, each.version, each.hidden_because]));
    if (this.#reasons?.of === of && performance.now() - this.#reasons.time < REASONS_MILLIS) return;
    const answer = await run(this.process, ['status', '--why']);
    if (answer.done) this.#reasons = {of, time: performance.now(), declined: answer.data.declined};
    else this.#trouble = answer.text;
  }
}
