/** How the application answered ordinary requests at each place of a finding, for its retests to compare with. */
export const controls: readonly string[] = ['alter table sighting_places add column control text'];
