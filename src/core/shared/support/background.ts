/** For a process in a group of its own, which the terminal's Ctrl-C spares. Windows would give it a console window. */
export const IN_BACKGROUND = { detached: true, windowsHide: true } as const;
