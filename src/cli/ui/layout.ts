// The build puts this in the place of Ink's layout engine, whose own entry point waits at the top level.
import { loadYoga, type Yoga } from 'yoga-layout/load';

let yoga: Yoga | undefined;

export { yoga as default };

/** Every module that draws with Ink is loaded through this. */
export async function withLayout<Module>(load: () => Promise<Module>): Promise<Module> {
  yoga ??= await loadYoga();
  return load();
}
