export { contentInjection } from './content-injection.js';
export { domXss } from './dom-xss.js';
export { reflectedXss } from './reflected-xss.js';
export { storedXss } from './stored-xss.js';
