// Installs and builds whatever is missing or out of date.
import { ensureBuilt, ensureInstalled } from './checkout.js';

ensureInstalled();
ensureBuilt();
