// Talks to the plugin. Every answer is {done, text, data}; what goes wrong on the way is an answer too.

// Not relative to the page's own address, which may hold a password: fetch refuses those.
const ROOT = location.origin + location.pathname;

async function ask(path, options) {
  try {
    const response = await fetch(ROOT + path, options);
    if (response.headers.get('Content-Type')?.startsWith('application/json')) return await response.json();
    return {done: false, text: `The console answered with status ${response.status}. Reload the page.`};
  } catch {
    return {done: false, text: 'The console does not answer.'};
  }
}

export const list = () => ask('/processes');

/** As `weft ctl PROCESS WORDS`. */
export const run = (process, words) =>
  ask('/run', {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify({process, words})});
