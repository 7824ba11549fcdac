// The least that asking for a word list through undici costs: no scope, no pacing, no judging, no store.
const { readFileSync } = require('node:fs');
const { Client } = require('undici');

const [origin, list] = process.argv.slice(2);
const words = readFileSync(list, 'utf8').split('\n').values();

async function worker() {
  const client = new Client(origin, { headersTimeout: 0, bodyTimeout: 0 });
  for (const word of words) {
    await new Promise((resolve, reject) => {
      client.dispatch(
        { path: `/${word}`, method: 'GET' },
        {
          onRequestStart() {},
          onResponseStart: (_, status) => status === 200 && console.log(word),
          onResponseEnd: resolve,
          onResponseError: (_, error) => reject(error),
        },
      );
    });
  }
  await client.close();
}

for (let count = 0; count < 40; count++) void worker();
