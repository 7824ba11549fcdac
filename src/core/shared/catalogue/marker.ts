/** Every value that a probe makes up starts with this, so that whatever was stored can be found again. */
export const MARKER_PREFIX = 'parapet';
