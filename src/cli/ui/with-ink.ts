/** Where the built commands find Ink and React. They are CommonJS, and cannot `require` Ink's top-level await. */
export let packages: Record<string, unknown> | undefined;

/** Every module that draws with Ink is loaded through this. */
export async function withInk<Module>(load: () => Promise<Module>): Promise<Module> {
  packages ??= (await import('./ink-packages.js')).default;
  return load();
}
