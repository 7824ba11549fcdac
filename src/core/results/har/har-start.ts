/** How every HAR file that Parapet writes begins. */
export const HAR_START = '{"log":{"version":"1.2","creator":{"name":"Parapet"';
