/** Every value that a probe makes up starts with this, so that users can find what a target has stored. */
export const MARKER_PREFIX = 'parapet';
