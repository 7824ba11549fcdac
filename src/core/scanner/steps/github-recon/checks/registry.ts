import { leakedCredential } from './leaked-credential.js';
import { publicMention } from './public-mention.js';

export const MENTION_CHECKS = [leakedCredential, publicMention];
