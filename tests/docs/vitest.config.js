// For "npm run docs", which writes into the checkout. This one file opens no socket.
export default { test: { include: ['tests/docs/reference.test.ts'], update: true, cache: false } };
