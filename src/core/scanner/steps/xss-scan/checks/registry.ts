import { reflectedXss } from './reflected-xss.js';

export { domXss } from './dom-xss.js';
export { storedXss } from './stored-xss.js';

export const INPUT_CHECKS = [reflectedXss];
