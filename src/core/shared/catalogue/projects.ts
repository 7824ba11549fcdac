/** Every user has one, so that nobody has to think about projects. */
export const DEFAULT_PROJECT = 'default';

/** Keeps the practice site's findings apart from real ones. */
export const DEMO_PROJECT = 'demo';

/** The account of whoever can open the data folder. It cannot be deleted. */
export const OWNER_ID = 'owner';
